-- One row per logged row, with the answer of its request in it. Answers that have found their request are left out.

with answers as (
    select
        source,
        correlation,
        request,
        -- A success stands, whatever follows: the message may be booked, and must not pass for refused.
        arg_max(
            struct_pack(status, code, outcome),
            (status is not null, outcome in ('ok', 'accepted') and status is not null, position)
        ) as answer,
        arg_max(error, position) as error,
        arg_max(retry_after, position) as retry_after
    from exchanges
    where is_answer and request > 0
    group by source, correlation, request
),

answered as (
    select
        own.* exclude (source, scope, reading, file_id, begins, ends, is_answer, content, copy) replace (
            coalesce(answer.status, own.status) as status,
            case when answer.status is null then own.code else answer.code end as code,
            case when answer.status is null then own.outcome else answer.outcome end as outcome,
            coalesce(answers.error, own.error) as error,
            coalesce(answers.retry_after, own.retry_after) as retry_after
        )
    from correlated as own
    inner join exchanges
        on own.scope = exchanges.scope and own.key is not distinct from exchanges.key
        and own.content = exchanges.content and own.copy = exchanges.copy
    left join answers
        on exchanges.source = answers.source and exchanges.correlation = answers.correlation
        and exchanges.request = answers.request
    where not own.is_answer or exchanges.request = 0
)

select * from answered

union all

select * from logged where correlation is null
