-- One row per archived event that can bear on the wanted days: every event of a key that shows on one of them, and of
-- the keys that are linked to it.

with keys_on_days as (
    select key
    from archive
    where day between $first_day and $last_day and day in (select day from days)
),

clusters as (
    select cluster_id from linked_keys where key in (select key from keys_on_days)
    union all
    select cluster_id from linked_keys where day in (select day from days)
),

wanted_keys as (
    select key from keys_on_days
    union all
    select key from linked_keys where cluster_id in (select cluster_id from clusters)
)

select * from archive where key in (select key from wanted_keys)

union all

select * from archive where key is null
