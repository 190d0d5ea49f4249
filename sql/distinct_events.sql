-- One row per event of the keys under examination, however many files or readings showed it.
-- Equal rows of one reading are separate events; an event counts as often as where it stands most often.

with chosen as (
    select events.*, examined.events = 1 as alone from events inner join examined on events.key = examined.key
    union all
    select events.*, false as alone from events where key is null
),

described as (
    select
        chosen.*,
        portions.file_id,
        portions.source,
        portions.reading,
        portions.scope,
        portions.vanished,
        portions.generation,
        case when not alone then concat_ws(
            chr(31), cast(instant as varchar), coalesce(cast(value as varchar), ''), coalesce(currency, ''),
            coalesce(type, ''), coalesce(document, ''), coalesce(part, ''), coalesce(status, ''), outcome,
            coalesce(method, ''), coalesce(retry_after, ''), coalesce(error, ''), coalesce(idempotency_key, ''),
            coalesce(md5(payload), '')
        ) end as fields
    from chosen
    inner join portions on chosen.portion = portions.portion
),

copies as (
    select
        *,
        row_number() over (partition by reading, key, fields order by line nulls last, run) as copy,
        -- The same row, read under an older source description, would look like another event.
        max(generation) over (partition by scope, key, instant) as newest_generation
    from described
    where not alone
),

sightings as (
    select
        *,
        row_number() over (
            partition by scope, key, fields, copy order by vanished, run, file_id, line nulls last
        ) as sighting
    from copies
    where generation = newest_generation
)

select * from sightings where sighting = 1

union all

select *, 1 as copy, generation as newest_generation, 1 as sighting from described where alone
