-- One row per event of a key that shows on a wanted day, or that is asked for.

select *
from named_events
where key in (
    select key from named_events where day between $first_day and $last_day and day in (select day from days)
    union all
    select key from wanted_keys
)
