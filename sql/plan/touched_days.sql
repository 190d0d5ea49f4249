-- One row per day whose result can have changed: a changed key has, or had, an event on it. So may a key that is
-- linked to it, or the same record without a key.
create temp table touched_days as
with named as (
    select key from changed
    union all
    select other from (select unnest(string_split(other_keys, $and)) as other from changed) as further
),

linked as (
    select *
    from linked_keys
    where cluster_id in (
        select cluster_id from linked_keys where key in (select key from named)
        union all
        select cluster_id from linked_keys where day in (select day from changed where key is null)
    )
)

select day from changed where day is not null
union
select day from linked where day is not null
union
select day from archive where key in (select key from named union all select key from linked)
union
select day from archive where key is null and document in (select document from changed where key is null);
