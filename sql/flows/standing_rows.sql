-- One row per booked row that still stands. Each line of a record may name another `next_key`.

with standing as (
    select * from documents
    where counts_as = 'booked' and exists (
        select 1 from bookings where bookings.key = documents.key and ($adds_up or bookings.instant = documents.instant)
    )
)

select key, next_key, instant, day, vagueness, value, currency, portion, line, part
from events
where outcome = 'booked' and key not in (select key from examined_keys)

union all

select key, next_key, instant, day, vagueness, value, currency, portion, line, part
from distinct_events as own
where outcome = 'booked' and exists (
    select 1 from standing
    where standing.key = own.key and standing.document is not distinct from own.document
        and (in_parts or standing.content = own.content)
)
