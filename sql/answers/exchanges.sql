-- One row per distinct event that has a `correlation`, with the number of the request that it is part of or answers.
-- An answer before any request has the number 0.

with distinct_rows as (
    select *
    from correlated
    qualify row_number() over (partition by scope, key, content, copy order by begins, ends, line, file_id) = 1
),

ordered as (
    select
        *,
        -- Within one instant, the older file comes first.
        row_number() over (
            partition by source, correlation order by instant, begins, ends, line, is_answer, content, key, copy
        ) as position
    from distinct_rows
),

marked as (
    select
        *,
        not is_answer and coalesce(lag(is_answer) over in_order or lag(instant) over in_order <> instant, true) as is_first
    from ordered
    window in_order as (partition by source, correlation order by position)
)

select
    scope, key, content, copy, source, correlation, instant, day, is_answer, position,
    status, code, outcome, error, retry_after,
    count(*) filter (is_first) over (partition by source, correlation order by position) as request,
    coalesce(max(day) filter (is_first) over (partition by source, correlation order by position), '-infinity') as since,
    coalesce(min(day) filter (is_first) over (
        partition by source, correlation order by position desc rows between unbounded preceding and 1 preceding
    ), 'infinity') as until
from marked
