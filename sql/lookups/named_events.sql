-- One row per event and sought key that it names, be it as its first key or as a further one.
create temp table chosen_events as
with named as (
    select key, side, instant, day, outcome, portion from archive
    union all
    select unnest(string_split(other_keys, $and)), side, instant, day, outcome, portion
    from archive
    where other_keys is not null
)

select * from named where key in (select key from sought_keys);
