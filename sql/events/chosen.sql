-- One row per archived event of the sought keys, and of the keys that are linked to them.
create temp view sought_events as
with wanted_keys as (
    select key from sought_keys
    union all
    select key
    from linked_keys
    where cluster_id in (select cluster_id from linked_keys where key in (select key from sought_keys))
)

select * from archive where key in (select key from wanted_keys)
union all
select * from archive where key is null and exists (select 1 from sought_keys where key is null);
