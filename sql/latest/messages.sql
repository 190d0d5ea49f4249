-- One row per key whose newest state has not arrived: the attempts to deliver that state. They are its newest row, the
-- failed ones of the same content just before it, and recon's own. Rows of one time are one attempt.

with attempts as materialized (
    select
        key, instant, outcome, code, status, retry_after, error, method, payload, idempotency_key, written_key, sent_at,
        portion = 0 as is_resend,
        (value, currency, field_values, method, payload, idempotency_key) as content
    from key_events
    inner join key_times using (key)
    anti join (select key from agreement where agrees) using (key)
    where side = 'sent' and sent_at is not null
),

newest as (
    select key, content from attempts where instant = sent_at and not is_resend
),

superseded as (
    select key, max(instant) as until
    from attempts as own
    where not is_resend and instant < sent_at and (
        outcome <> 'failed'
        or not exists (select 1 from newest where newest.key = own.key and newest.content is not distinct from own.content)
    )
    group by key
),

placed as (
    select
        *,
        -- A resend names the time of the state that it carried.
        coalesce(case when is_resend then try_cast(split_part(written_key, chr(64977) || '@', 2) as bigint) end, instant)
        > coalesce(until, -1) as is_current
    from attempts
    left join superseded using (key)
),

own as (
    select
        *,
        row_number() over (
            partition by key order by
                instant desc, case outcome when 'ok' then 1 when 'accepted' then 2 else 3 end,
                code in (select code from refusals) desc, status, error, retry_after
        ) as recency,
        max(instant) over (partition by key) as last_at,
        outcome <> 'failed' or coalesce(code not in (select code from refusals), false) as may_have_applied
    from placed
    where is_current
),

added as (
    select
        key,
        count(distinct instant) as attempts,
        min(instant) as first_at,
        max(instant) as last_at,
        bool_or(may_have_applied and instant < last_at) as maybe_applied,
        min(instant) filter (outcome <> 'ok') as first_failure,
        min(struct_pack(outcome, code, status, retry_after, error)) filter (recency = 1) as answer,
        min(method) as method,
        min(payload) as payload,
        min(idempotency_key) as idempotency_key,
        min(written_key) filter (not is_resend) as written_key,
        coalesce(min(payload) <> max(payload) or min(method) <> max(method), false) as called_differently
    from own
    group by key
)

select added.*, earlier.key is not null as key_was_used
from added
left join (select distinct key, idempotency_key from placed where not is_current) as earlier
    on added.key = earlier.key and added.idempotency_key = earlier.idempotency_key
