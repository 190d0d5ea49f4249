-- One row per message: all attempts with one key.
create temp table messages as
with attempts as (
    select
        *,
        row_number() over (partition by key order by instant, value, vagueness, content, file_id, copy) as place,
        row_number() over (
            partition by key order by
                -- At equal times a success is the last answer; among failures, a refusal is the cautious choice.
                instant desc, case outcome when 'ok' then 1 when 'accepted' then 2 else 3 end,
                case when code in $refusals then 1 else 2 end, content, file_id, copy
        ) as recency,
        min(case when value is not null then instant end) over (partition by key) as valued_at,
        -- Recon's own attempts name one key.
        case when file_id <> $resent then coalesce(other_keys, '') end as named_with,
        outcome <> 'failed' or coalesce(code not in $refusals, false) as may_have_applied
    from records
    where side = 'sent'
),

summed as (
    select
        key,
        bool_or(keyless) as keyless,
        count(*) as attempts,
        min(instant) as first_at,
        max(instant) as last_at,
        min(day) as day,
        max(day) as last_day,
        min(case when place = 1 then vagueness end) as vagueness,
        min(case when place = 1 then file_id end) as file_id,
        min(case when place = 1 then line end) as line,
        min(case when instant = valued_at then value end) as value,
        bool_or(has_value) as has_value,
        coalesce(min(case when place = 1 then currency end), min(currency)) as currency,
        coalesce(min(case when place = 1 then type end), min(type)) as type,
        coalesce(
            min(value) <> max(value) or min(currency) <> max(currency) or min(payload) <> max(payload)
            or min(named_with) <> max(named_with),
            false
        ) as conflicting,
        coalesce(min(method) <> max(method) or min(idempotency_key) <> max(idempotency_key), false)
            as called_differently,
        bool_or(may_have_applied and recency > 1) as maybe_applied,
        min(case when outcome <> 'ok' then instant end) as first_failure,
        min(case when recency = 1 then outcome end) as outcome,
        min(case when recency = 1 then code end) as code,
        min(case when recency = 1 then status end) as status,
        min(case when recency = 1 then retry_after end) as retry_after,
        min(case when recency = 1 then error end) as error,
        min(method) as method,
        coalesce(min(case when recency = 1 then payload end), min(payload)) as payload,
        coalesce(min(idempotency_key), min(case when place = 1 then written_key end)) as wire_key
    from attempts
    group by key
)

select
    *,
    vagueness = $whole_day as date_alone,
    conflicting or called_differently as varied,
    cast(null as varchar) as state_key
from summed;
