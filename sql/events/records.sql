-- One row per distinct event. One without a key gets a made-up one, so that it counts like any other.
create temp view keyed_events as
with made_up as (
    select
        concat_ws(chr(31), $made_up, side, source, coalesce(document, concat_ws(
            chr(31), cast(instant as varchar), coalesce(cast(value as varchar), ''),
            cast(row_number() over (partition by side, source, instant, value order by content, file_id, copy) as varchar)
        ))) as subject,
        case when outcome <> 'waiting' then abs(value) end as amount,
        *
    from distinct_events
    where key is null
),

-- A record that has got another `id` keeps the made-up key under which it has a finding, and so its decisions.
left_behind as (
    select *, row_number() over (partition by side, source, instant, amount order by file_id, line, key) as nth
    from found_without_key
    where key not in (select subject from made_up)
),

never_found as (
    select
        subject, side, source, instant, amount,
        row_number() over (
            partition by side, source, instant, amount order by min(file_id), min(line), subject
        ) as nth
    from made_up
    where subject not in (select key from found_without_key)
    group by subject, side, source, instant, amount
),

renamed as (
    select own.subject, coalesce(min(case when own.amount is not null then former.key end), min(former.key)) as former_key
    from never_found as own
    inner join left_behind as former
        on own.side = former.side and own.source = former.source and own.instant = former.instant
        and own.amount is not distinct from former.amount and own.nth = former.nth
    group by own.subject
),

keyed as (
    select key as subject, * from distinct_events where key is not null
    union all
    select coalesce(former_key, own.subject) as subject, own.* exclude (subject, amount)
    from made_up as own
    left join renamed on own.subject = renamed.subject
)

select
    subject as key, key is null as keyless, side, source, instant, vagueness, day, cast(value as decimal(38, 8)) as value,
    has_value, currency, type, document, part, status, code, outcome, method, retry_after, error, payload,
    idempotency_key, written_key, file_id, line, run, content, copy, field_cells, field_values, other_keys, due,
    detail_cells
from keyed;

-- One row per attempt or booked row. The lines of a record (`parts`) are added up, and timed by the first.
create temp table records as
select *, field_values as lines_values from keyed_events where part is null;

insert into records by name
with lines as (
    select
        *,
        -- Lines do not add up across a cancellation.
        case
            when side = 'booked' then null
            when outcome = 'cancelled' then max(case when outcome <> 'cancelled' then instant end) over earlier
            else max(case when outcome = 'cancelled' then instant end) over earlier
        end as follows
    from keyed_events
    where part is not null
    window earlier as (partition by key, side order by instant range between unbounded preceding and 1 preceding)
),

numbered as (
    select
        *,
        -- A line number that comes again begins another record.
        case when part = '' then 1 else row_number() over (
            partition by key, side, source, document, outcome, code, follows, part order by instant, content, file_id, copy
        ) end as record
    from lines
),

placed as (
    select
        *,
        dense_rank() over (partition by key order by side, source, document, outcome, code, follows, record) as nth,
        row_number() over (
            partition by key, side, source, document, outcome, code, follows, record order by instant, content, file_id, copy
        ) as place
    from numbered
),

added as (
    select
        key, nth, sum(value) as total, min(currency) <> max(currency) as mixed,
        array_to_string(list(field_values), '') as lines_values
    from placed
    group by key, nth
)

select
    placed.* exclude (value, currency, follows, record, nth, place),
    lines_values,
    total as value,
    case when mixed then 'mixed' else currency end as currency
from placed
inner join added on placed.key = added.key and placed.nth = added.nth
where place = 1;
