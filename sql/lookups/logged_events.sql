-- One row per archived event of the asked keys, and of the keys that are linked to them.

with clusters as (
    select cluster_id from linked_keys where key in (select key from asked_keys)
),

wanted_keys as (
    select key from asked_keys
    union all
    select key from linked_keys where cluster_id in (select cluster_id from clusters)
)

select * from archive where key in (select key from wanted_keys)
