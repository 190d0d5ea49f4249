-- One row per newest booking of a key, unless the receiver has taken it back: by a reversal or cancellation that names
-- no other document, or by a later version of the same document.

with newest as (
    select * from records where outcome = 'booked' qualify instant = max(instant) over (partition by key)
),

-- As in match/documents.sql: of a document's versions of one time, the one that a later run brought stands.
versions as (
    select key, document, instant, content, max(run) as brought
    from records
    where side = 'booked' and document is not null and not in_parts
    group by all
),

replaced as (
    select * from versions qualify brought < max(brought) over (partition by key, document, instant)
)

select newest.*
from newest
anti join replaced on newest.key = replaced.key and newest.content = replaced.content
anti join (select * from records where side = 'booked' and outcome <> 'booked') as later
    on newest.key = later.key and case
        when later.outcome in ('cancelled', 'reversal')
            then later.instant >= newest.instant
            and (later.in_parts and starts_with(later.document, chr(30)) or coalesce(later.document = newest.document, true))
        else later.instant > newest.instant and later.document = newest.document
    end
