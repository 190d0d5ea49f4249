-- Overlapping files and readings show an event several times. It counts as often as where it stands most often.

-- One row per examined event, with its origin. `content` is equal for equal events, and breaks ties on each engine alike.
create temp table described_events as
select examined_events.*, file_id, source, reading, scope, vanished, generation, rules, $event_content as content
from examined_events
inner join event_sets on examined_events.portion = event_sets.id;

-- One row per key and time with several events. Only those can be the same.
create temp table shared_times as
select scope, key, instant from described_events group by scope, key, instant having count(*) > 1;

-- One row per event, however many files or readings showed it. Equal rows of one reading are told apart by `copy`.
create temp table distinct_events as
select own.*, cast(1 as bigint) as copy
from described_events as own
anti join shared_times as other
    on own.scope = other.scope and own.key is not distinct from other.key and own.instant = other.instant;

insert into distinct_events by name
with crowded as (
    select own.*, regexp_replace(field_cells, concat(chr(30), '[^', chr(31), ']*'), '', 'g') as field_names
    from described_events as own
    semi join shared_times as other
        on own.scope = other.scope and own.key is not distinct from other.key and own.instant = other.instant
),

copies as (
    select
        *,
        row_number() over (partition by reading, key, content order by line, run) as copy,
        -- The fields that its settings gave to this key and time.
        bit_or($filled_fields) over (partition by scope, key, instant, rules) as fields
    from crowded
),

sightings as (
    select
        *,
        row_number() over (partition by scope, key, content, copy order by vanished, run, file_id, line) as sighting,
        max(detail_cells) over (partition by scope, key, content, copy) as details_elsewhere,
        bit_and(fields) over (partition by scope, key, instant) as shared_fields,
        min(field_names) over (partition by scope, key, instant)
        = max(field_names) over (partition by scope, key, instant) as same_field_names
    from copies
),

-- Events that differ only in a field that one was archived without are one. Those with equal fields stay apart.
comparable as (
    select *, $shared_content as shared_content from sightings where sighting = 1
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

select
    * exclude (
        field_names, fields, sighting, shared_fields, same_field_names, shared_content, nth, form, detail_cells, details_elsewhere
    ),
    -- Its first sighting may be in a file that was gone when `details` was set.
    coalesce(detail_cells, details_elsewhere) as detail_cells
from forms
where form = 1;
