-- A camt entry may be a sum in one file and a batch of details in another. Its rows' ids begin with its own.
-- One row per row of the readings that show an entry best: as booked, and with the most details.
create temp table best_shown as
with shown as (
    select
        regexp_extract(document, '^(.+/[0-9a-f]{8})(/rest|/[0-9]+|/[0-9]+[.][0-9a-f]+)?$$', 1) as entry,
        reading, key, document, value, outcome
    from unsliced_archive
    inner join event_sets on portion = event_sets.id
    where $has_batches and side = 'booked'
),

readings as (
    select
        entry,
        reading,
        max(case when outcome = 'waiting' then 0 else 1 end) as is_booked,
        sum(case when document = entry || '/rest' or (document = entry and key is null) then 0 else 1 end) as details
    from shown
    where entry in (
        select regexp_extract(document, '^(.+/[0-9a-f]{8})(/.+)?$$', 1) from records where $has_batches and side = 'booked'
    ) and entry <> ''
    group by entry, reading
),

placed as (
    select entry, reading, rank() over (partition by entry order by is_booked desc, details desc) as place from readings
)

select shown.entry, key, document, value
from shown
inner join placed on shown.entry = placed.entry and shown.reading = placed.reading
where place = 1;

-- One row per booked row, but for the sums, rests and details that a better reading of their entry stands for.
create temp view best_records as
with named as (
    select *, case when $has_batches then regexp_extract(document, '^(.+/[0-9a-f]{8})(/.+)?$$', 1) end as entry
    from records
    where side = 'booked'
)

select named.*
from named
left join (select distinct entry from best_shown) as known on named.entry = known.entry
left join (select distinct entry, key from best_shown) as same_key on named.entry = same_key.entry and named.key = same_key.key
left join (select distinct document, value, key is null as keyless from best_shown) as same_row
    on named.document = same_row.document and named.keyless = same_row.keyless
    and named.value is not distinct from same_row.value
where
    known.entry is null
    or same_row.document is not null
    or (same_key.key is null and named.document not in (named.entry, named.entry || '/rest'));

-- One row per booked row, with what it counts as. Rows with one key and `id` are versions: only the latest stands.
create temp table documents as
with versions as (
    select
        key, keyless, document, part, instant, vagueness, day, value, has_value, currency, type, outcome, status, error,
        field_cells, field_values, lines_values, file_id, line, content, copy,
        case outcome when 'waiting' then 1 when 'failed' then 2 when 'booked' then 3 else 4 end as progress,
        max(run) over (partition by key, content) as brought,
        -- A bank's entry is never pending again, though its booking may have an earlier time, or only a date.
        case when $has_statements and outcome = 'waiting' then 1 else 0 end as is_pending
    from best_records
),

ranked as (
    select
        *,
        -- Equal rows share a rank: a true duplicate stays one.
        rank() over latest_first as age,
        first_value(outcome) over latest_first as latest_outcome,
        max(case when outcome = 'booked' then 1 else 0 end) over (partition by key, document) as was_booked
    from versions
    window latest_first as (
        partition by key, document order by is_pending, instant desc, brought desc, progress desc, value, content
    )
)

select
    *,
    case
        when document is null then outcome
        when part is not null then case when latest_outcome = 'cancelled' then 'cancelled' else outcome end
        when age > 1 then 'superseded'
        -- It has taken its own booking's place, and must not cancel another.
        when outcome = 'reversal' and was_booked = 1 then 'cancelled'
        else outcome
    end as counts_as
from ranked;
