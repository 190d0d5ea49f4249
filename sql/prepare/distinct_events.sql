-- One row per event of the keys under examination, however many files or readings showed it.
-- Equal rows of one reading are separate events; an event counts as often as where it stands most often.

with chosen as (
    select events.*, examined.events = 1 as alone from events inner join examined_keys as examined on events.key = examined.key
    union all
    select events.*, false as alone from events where key is null
),

described as (
    select
        chosen.*,
        event_sets.file_id,
        event_sets.source,
        event_sets.reading,
        event_sets.scope,
        event_sets.vanished,
        event_sets.generation,
        event_sets.rules,
        {field_names} as field_names,
        case when not alone then {event_content} end as content
    from chosen
    inner join event_sets on chosen.portion = event_sets.id
),

copies as (
    select
        *,
        row_number() over (partition by reading, key, content order by line nulls last, run) as copy,
        -- The fields that its settings gave to this key and time.
        bit_or({filled_fields}) over (partition by scope, key, instant, rules) as fields
    from described
    where not alone
),

sightings as (
    select
        *,
        row_number() over (
            partition by scope, key, content, copy order by vanished, run, file_id, line nulls last
        ) as sighting,
        bit_and(fields) over (partition by scope, key, instant) as shared_fields,
        min(field_names) over (partition by scope, key, instant)
        = max(field_names) over (partition by scope, key, instant) as same_field_names
    from copies
),

-- Events that differ only in a field that one was archived without are one. Those with equal fields stay apart.
comparable as (
    select *, {shared_content} as shared_content
    from sightings
    where sighting = 1
),

numbered as (
    select
        *,
        row_number() over (partition by scope, key, shared_content, fields, field_names order by content, copy) as nth
    from comparable
),

forms as (
    select
        *,
        row_number() over (
            partition by scope, key, shared_content, nth order by generation desc, fields desc, field_names desc
        ) as form
    from numbered
)

select * from forms where form = 1

union all

select
    *, 1 as copy, 0 as fields, 1 as sighting, 0 as shared_fields, true as same_field_names,
    content as shared_content, 1 as nth, 1 as form
from described
where alone
