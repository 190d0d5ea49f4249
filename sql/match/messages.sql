-- One row per message: all attempts with one key.

with attempts as (
    select
        *,
        row_number() over (
            partition by key order by instant, value nulls last, vagueness, content, file_id, copy
        ) as position,
        row_number() over (
            partition by key order by
                -- At equal times a success is the last answer; among failures, a refusal is the cautious choice.
                instant desc, case outcome when 'ok' then 1 when 'accepted' then 2 else 3 end,
                case when code in (select code from refusals) then 1 else 2 end, content, file_id, copy
        ) as recency,
        min(case when value is not null then instant end) over (partition by key) as valued_at,
        -- Recon's own attempts have no file, and name one key.
        case when file_id <> 0 then coalesce(other_keys, '') end as named_with,
        outcome <> 'failed' or coalesce(code not in (select code from refusals), false) as may_have_applied
    from records
    where side = 'sent' and not alone
)

select
    key,
    bool_or(keyless) as keyless,
    count(*) as attempts,
    min(instant) as first_at,
    max(instant) as last_at,
    min(day) as day,
    max(day) as last_day,
    min(case when position = 1 then vagueness end) as vagueness,
    min(case when position = 1 then file_id end) as file_id,
    min(case when position = 1 then line end) as line,
    min(case when instant = valued_at then value end) as value,
    bool_or(has_value) as has_value,
    coalesce(min(case when position = 1 then currency end), min(currency)) as currency,
    coalesce(min(case when position = 1 then type end), min(type)) as type,
    coalesce(
        min(value) <> max(value) or min(currency) <> max(currency) or min(payload) <> max(payload)
        or min(named_with) <> max(named_with),
        false
    ) as conflicting,
    coalesce(min(method) <> max(method) or min(idempotency_key) <> max(idempotency_key), false) as called_differently,
    bool_or(may_have_applied and recency > 1) as maybe_applied,
    min(case when outcome <> 'ok' then instant end) as first_failure,
    min(case when recency = 1 then outcome end) as outcome,
    min(case when recency = 1 then code end) as code,
    min(case when recency = 1 then status end) as status,
    min(case when recency = 1 then retry_after end) as retry_after,
    min(case when recency = 1 then error end) as error,
    min(method) as method,
    coalesce(min(case when recency = 1 then payload end), min(payload)) as payload,
    min(idempotency_key) as idempotency_key,
    min(case when position = 1 then written_key end) as written_key
from attempts
group by key

union all

-- The same for a key's only event, which needs no sorting. In an outage all are such.
select
    key, keyless, 1 as attempts, instant as first_at, instant as last_at, day, day as last_day, vagueness, file_id, line,
    value, has_value, currency, type, false as conflicting, false as called_differently, false as maybe_applied,
    case when outcome <> 'ok' then instant end as first_failure,
    outcome, code, status, retry_after, error, method, payload, idempotency_key, written_key
from records
where side = 'sent' and alone
