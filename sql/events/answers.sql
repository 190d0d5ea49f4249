-- With `correlation`, a request and its answer are two rows of `archive`. In `answered` they are one.
-- That happens here and not in the reader, since the two may lie in different files, and overlapping files repeat both.

-- One row per logged row that has a `correlation`. Rows with equal scope, key, content and copy are one event.
create temp table correlated as
with described as (
    select
        archive.*, source, scope, reading, file_id, begins, ends,
        key is null and coalesce(status, error) is not null as is_answer,
        $event_content as content
    from archive
    inner join event_sets on archive.portion = event_sets.id
    where correlation is not null
)

select *, row_number() over (partition by reading, key, content order by line, run) as copy from described;

-- One row per distinct event of those, with the number of the request that it is part of or answers.
-- An answer before any request has the number 0. `since` and `until` are the days of that request and of the next.
create temp table exchanges as
with sighted as (
    select
        scope, key, content, copy, source, correlation, instant, day, is_answer, begins, ends, line,
        status, code, outcome, error, retry_after,
        row_number() over (partition by scope, key, content, copy order by begins, ends, line, file_id) as sighting
    from correlated
),

ordered as (
    select
        *,
        -- Within one instant, the older file comes first.
        row_number() over (
            partition by source, correlation order by instant, begins, ends, line, is_answer, content, key, copy
        ) as place
    from sighted
    where sighting = 1
),

marked as (
    select
        *,
        case
            when not is_answer and coalesce(lag(is_answer) over in_order or lag(instant) over in_order <> instant, true)
                then day
        end as request_day
    from ordered
    window in_order as (partition by source, correlation order by place)
)

select
    *,
    count(request_day) over (partition by source, correlation order by place) as request,
    coalesce(max(request_day) over (partition by source, correlation order by place), date '1900-01-01') as since,
    coalesce(min(request_day) over (
        partition by source, correlation order by place desc rows between unbounded preceding and 1 preceding
    ), date '9000-01-01') as until
from marked;

-- One row per such row, with the answer of its request in it. Answers that have found their request are left out.
create temp view answered as
with ranked as (
    select
        *,
        -- A success stands, whatever follows: the message may be booked, and must not pass for refused.
        row_number() over (
            partition by source, correlation, request
            order by case when status is null then 3 when outcome in ('ok', 'accepted') then 1 else 2 end, place desc
        ) as preference
    from exchanges
    where is_answer and request > 0
),

answers as (
    select
        source, correlation, request,
        min(case when preference = 1 then status end) as status,
        min(case when preference = 1 then code end) as code,
        min(case when preference = 1 then outcome end) as outcome,
        arg_max(error, case when error is not null then place end) as error,
        arg_max(retry_after, case when retry_after is not null then place end) as retry_after
    from ranked
    group by source, correlation, request
)

select
    own.* exclude (
        source, scope, reading, file_id, begins, ends, is_answer, content, copy,
        status, code, outcome, error, retry_after
    ),
    coalesce(answers.status, own.status) as status,
    case when answers.status is null then own.code else answers.code end as code,
    case when answers.status is null then own.outcome else answers.outcome end as outcome,
    coalesce(answers.error, own.error) as error,
    coalesce(answers.retry_after, own.retry_after) as retry_after
from correlated as own
inner join exchanges
    on own.scope = exchanges.scope and own.key is not distinct from exchanges.key
    and own.content = exchanges.content and own.copy = exchanges.copy
left join answers
    on exchanges.source = answers.source and exchanges.correlation = answers.correlation
    and exchanges.request = answers.request
where not own.is_answer or exchanges.request = 0;
