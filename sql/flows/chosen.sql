-- The events of one step of a flow that are followed.

-- One row per event and key that it names. An amount that several keys share is no one's own.
create temp view named_events as
select * from archive where key is not null and other_keys is null
union all
select archive.* replace (member as key, cast(null as decimal(28, 8)) as value)
from archive, unnest(string_split(key || $and || other_keys, $and)) as named (member)
where other_keys is not null;

-- One row per event of a key that shows on a wanted day, or that is asked for.
create temp table chosen_events as
select *
from named_events
where key in (
    select key from named_events where day between $first_day and $last_day and day in (select day from days)
    union all
    select key from sought_keys
    union all
    select split_part(key, $used_on, 1) from paired
)
union all
select * from archive where key is null and exists (select 1 from paired where starts_with(key, $made_up));
