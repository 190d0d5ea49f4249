-- One row per key whose newest state has not arrived: the attempts to deliver that state. They are its newest row, the
-- failed ones of the same content just before it, and recon's own. Rows of one time are one attempt.
create temp table messages as
with attempts as (
    select
        key, instant, vagueness, outcome, code, status, retry_after, error, method, payload, idempotency_key,
        written_key, due, sent_at,
        portion = $resent as is_resend,
        struct_pack(
            value := value, currency := currency, field_values := field_values,
            method := method, payload := payload, idempotency_key := idempotency_key
        ) as content
    from events
    inner join key_times using (key)
    anti join (select key from agreement where agrees) as arrived using (key)
    where side = 'sent' and sent_at is not null
),

superseded as (
    select own.key, max(own.instant) as until
    from attempts as own
    anti join attempts as newest
        on own.key = newest.key and newest.instant = newest.sent_at and not newest.is_resend
        and own.outcome = 'failed' and own.content is not distinct from newest.content
    where not own.is_resend and own.instant < own.sent_at
    group by own.key
),

placed as (
    select
        *,
        -- A resend names the time of the state that it carried.
        coalesce(case when is_resend then try_cast(split_part(written_key, $state_at, 2) as bigint) end, instant)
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
                code in $refusals desc, status, error, retry_after
        ) as recency,
        max(instant) over (partition by key) as last_at,
        outcome <> 'failed' or coalesce(code not in $refusals, false) as may_have_applied
    from placed
    where is_current and outcome <> 'cancelled'
),

added as (
    select
        key,
        count(distinct instant) as attempts,
        min(instant) as first_at,
        max(instant) as last_at,
        case when min(due) > min(instant) then min(due) end as due,
        bool_or(instant = sent_at and vagueness = $whole_day) as date_alone,
        bool_or(may_have_applied and instant < own.last_at) as maybe_applied,
        min(instant) filter (outcome <> 'ok') as first_failure,
        min(outcome) filter (recency = 1) as outcome,
        min(code) filter (recency = 1) as code,
        min(status) filter (recency = 1) as status,
        min(retry_after) filter (recency = 1) as retry_after,
        min(error) filter (recency = 1) as error,
        min(method) as method,
        min(payload) as payload,
        min(idempotency_key) as idempotency_key,
        min(written_key) filter (not is_resend) as written_key,
        coalesce(min(payload) <> max(payload) or min(method) <> max(method), false) as called_differently
    from own
    group by key
),

earlier as (
    select distinct key, idempotency_key from placed where not is_current
),

tied as (
    select key
    from (
        select distinct key, value, currency, field_values
        from states
        inner join key_times using (key)
        where side = 'sent' and instant = sent_at
    ) as contents
    group by key
    having count(*) > 1
)

select
    added.*,
    coalesce(added.idempotency_key, written_key) as wire_key,
    -- The sender's own will do if it names this state alone.
    case
        when added.idempotency_key <> coalesce(written_key, added.key) and earlier.key is null then added.idempotency_key
        else concat(coalesce(added.idempotency_key, written_key, added.key), '@', cast(first_at as varchar))
    end as state_key,
    tied.key is not null or called_differently as varied
from added
left join earlier on added.key = earlier.key and added.idempotency_key = earlier.idempotency_key
left join tied on added.key = tied.key;
