-- One row per attempt or booked row. The lines of a record (`parts`) are added up and timed by the first.
-- A record without a key gets a made-up one, which starts with character 30, so that it counts like any other.

with keyed as (
    select key as subject, * from distinct_events where key is not null
    union all
    select
        concat_ws(chr(31), chr(30), side, source, coalesce(document, concat_ws(
            chr(31), cast(instant as varchar), coalesce(cast(value as varchar), ''),
            cast(row_number() over (partition by side, source, instant, value order by content, file_id, copy) as varchar)
        ))) as subject,
        *
    from distinct_events
    where key is null
),

numbered_lines as (
    select
        *,
        -- A line number that comes again begins another record.
        case when part = '' then 1 else row_number() over (
            partition by subject, side, source, document, outcome, code, part order by instant, content, file_id, copy
        ) end as record
    from keyed
    where part is not null
),

added_lines as (
    select
        *,
        sum(value) over (partition by subject, side, source, document, outcome, code, record) as total,
        coalesce(
            min(currency) over (partition by subject, side, source, document, outcome, code, record)
            <> max(currency) over (partition by subject, side, source, document, outcome, code, record),
            false
        ) as mixed,
        array_to_string(
            list(field_values) over (partition by subject, side, source, document, outcome, code, record), ''
        ) as lines_values,
        row_number() over (
            partition by subject, side, source, document, outcome, code, record order by instant, content, file_id, copy
        ) as position
    from numbered_lines
),

whole as (
    select * from added_lines where position = 1
    union all
    select *, 1 as record, value as total, false as mixed, field_values as lines_values, 1 as position
    from keyed
    where part is null
)

select
    subject as key, key is null as keyless, side, instant, vagueness, day, total as value, has_value, type, document,
    case when mixed then 'mixed' else currency end as currency, part is not null as in_parts, status, code, outcome,
    method, retry_after, error, payload, idempotency_key, written_key, file_id, line, run, content, copy,
    field_cells, field_values, lines_values, other_keys, alone
from whole
