-- One row per newest booking of a key, unless the receiver has taken it back: by a reversal or cancellation that names
-- no other document, or by a later version of the same document.

with newest as (
    select * from records where outcome = 'booked' qualify instant = max(instant) over (partition by key)
)

select newest.*
from newest
anti join (select * from records where side = 'booked' and outcome <> 'booked') as later
    on newest.key = later.key and case
        when later.outcome in ('cancelled', 'reversal')
            then later.instant >= newest.instant
            and (later.in_parts and starts_with(later.document, chr(30)) or coalesce(later.document = newest.document, true))
        else later.instant > newest.instant and later.document = newest.document
    end
