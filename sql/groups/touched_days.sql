-- One row per day whose result can have changed because another member of a group has.

with named as (
    select key from changed
    union
    select unnest(string_split(other_keys, chr(64976))) from changed_links
),

touched as (
    select *
    from linked_keys
    where cluster_id in (
        select cluster_id
        from linked_keys
        where key in (select key from named) or day in (select day from changed where key is null)
    )
)

select day from archive where key in (select key from named union all select key from touched)

union

select day from touched where day is not null
