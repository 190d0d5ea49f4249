-- One row per changed event, and per request or answer whose tie such an event can have changed.

with changed_days as (
    select distinct correlation, day from changed_rows
)

select key, document, day from changed_rows

union all

select key, null, exchanges.day
from exchanges
semi join changed_days on exchanges.correlation = changed_days.correlation and changed_days.day between since and until
