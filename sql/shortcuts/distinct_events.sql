-- One row per event of the keys under examination, as in prepare/, when no event can have been shown twice.

with chosen as (
    select events.*, examined.events = 1 as alone
    from events
    inner join examined_keys as examined on events.key = examined.key
    union all
    select events.*, false as alone from events where key is null
)

select
    chosen.*,
    event_sets.file_id,
    event_sets.source,
    case when not alone then {event_content} end as content,
    cast(1 as bigint) as copy
from chosen
inner join event_sets on chosen.portion = event_sets.id
