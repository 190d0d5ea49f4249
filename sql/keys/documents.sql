-- One row per booked row, with what it counts as. Rows with one key and `id` are versions: only the latest stands.
create temp table documents as
with versions as (
    select
        key, keyless, document, part, instant, vagueness, day, value, has_value, currency, type, outcome, status, error,
        field_cells, field_values, lines_values, file_id, line, content, copy,
        case outcome when 'waiting' then 1 when 'failed' then 2 when 'booked' then 3 else 4 end as progress,
        max(run) over (partition by key, content) as brought
    from records
    where side = 'booked'
),

ranked as (
    select
        *,
        -- Equal rows share a rank: a true duplicate stays one.
        rank() over latest_first as age,
        first_value(outcome) over latest_first as latest_outcome,
        max(case when outcome = 'booked' then 1 else 0 end) over (partition by key, document) as was_booked
    from versions
    window latest_first as (partition by key, document order by instant desc, brought desc, progress desc, value, content)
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
