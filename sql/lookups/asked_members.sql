-- One row per use of an asked key, and per member of a group that one is in.

with asked_groups as (
    select subject from members where split_part(key, chr(64977), 1) in (select key from asked_keys)
)

select distinct key, 0 as events
from events
where split_part(key, chr(64977), 1) in (select key from asked_keys)
    or key in (select key from members where subject in (select subject from asked_groups))
