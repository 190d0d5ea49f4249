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
        case when not alone then {event_content} end as content
    from chosen
    inner join event_sets on chosen.portion = event_sets.id
),

copies as (
    select
        *,
        row_number() over (partition by reading, key, content order by line nulls last, run) as copy,
        -- The same row, read under older settings, would look like another event.
        max(generation) over (partition by scope, key, instant) as newest_generation
    from described
    where not alone
),

sightings as (
    select
        *,
        row_number() over (
            partition by scope, key, content, copy order by vanished, run, file_id, line nulls last
        ) as sighting
    from copies
    where generation = newest_generation
)

select * from sightings where sighting = 1

union all

select *, 1 as copy, generation as newest_generation, 1 as sighting from described where alone
