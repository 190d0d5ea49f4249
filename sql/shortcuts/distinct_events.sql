-- One row per event of the keys under examination, as in prepare/, when no event can have been shown twice.

-- No join: after an outage DuckDB would put a million whole events into its hash table, and not their keys.
with chosen as (
    select *, key is not null and key not in (select key from examined_keys where events <> 1) as alone
    from events
    where key is null or key in (select key from examined_keys)
)

select
    chosen.*,
    event_sets.file_id,
    event_sets.source,
    case when not alone then {event_content} end as content,
    cast(1 as bigint) as copy
from chosen
inner join event_sets on chosen.portion = event_sets.id
