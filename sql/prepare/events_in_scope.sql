-- One row per archived event that can bear on the wanted days: every event of a key that shows on one of them.

with keys_on_days as (
    select key
    from archive
    where day between $first_day and $last_day and day in (select day from days)
)

select * from archive where key in (select key from keys_on_days)

union all

select * from archive where key is null
