-- One row per event of each use of a sought key, and of each member of a group that one is in.
create temp view examined_events as
with asked_groups as (
    select subject from members where split_part(key, $used_on, 1) in (select key from sought_keys)
)

select *
from events
where split_part(key, $used_on, 1) in (select key from sought_keys)
    or key in (select key from members where subject in (select subject from asked_groups));
