-- One row per key that the sender has cancelled. `sent_again_at` is its first attempt after that, if there is one.
create temp table cancellations as
with sent as (
    select
        key, instant, day, outcome, part, file_id, abs(value) as amount, vagueness = $whole_day as is_date,
        max(case when outcome <> 'cancelled' then abs(value) end) over (partition by key order by instant) as whole_amount
    from records
    where side = 'sent' and key in (select key from records where side = 'sent' and outcome = 'cancelled')
),

marked as (
    select
        *,
        -- Cancelling some lines of a record changes it, and does not take it back.
        outcome = 'cancelled' and not coalesce(part is not null and amount > 0 and amount < whole_amount, false)
            as cancels,
        outcome in ('ok', 'accepted') as succeeds
    from sent
),

timed as (
    select *, max(case when cancels then instant end) over (partition by key) as cancelled_at from marked
),

with_earlier as (
    select *, max(case when cancels and instant < cancelled_at then instant end) over (partition by key) as earlier_at
    from timed
),

counts as (
    select
        key, cancelled_at,
        min(day) as first_day,
        max(day) filter (cancels) as cancelled_day,
        bool_or(cancels and instant = cancelled_at and is_date) as cancelled_on_date,
        min(instant) filter (instant > cancelled_at and file_id <> $resent) as next_attempt,
        count(*) filter (succeeds and instant = cancelled_at) as sent_then,
        count(*) filter (cancels and instant = cancelled_at) as cancelled_then,
        case
            when bool_or(succeeds and instant < cancelled_at and coalesce(instant > earlier_at, true)) then 1
            when count(*) filter (succeeds and instant = earlier_at) > count(*) filter (cancels and instant = earlier_at)
                then 1
            else 0
        end as sent_before
    from with_earlier
    where cancelled_at is not null
    group by key, cancelled_at
)

select
    key, cancelled_at, cancelled_day, cancelled_on_date, first_day,
    -- Rows of one date have no order. The message stands if it was sent more often than cancelled.
    case
        when cancelled_on_date and sent_then > 0 and sent_before + sent_then > cancelled_then then cancelled_at
        else next_attempt
    end as sent_again_at
from counts;

-- One row per message: all attempts with one key, or those since its cancellation.
create temp table messages as
with current_rows as (
    select
        own.* exclude (outcome),
        case when outcome = 'cancelled' then 'ok' else outcome end as outcome,
        outcome <> 'cancelled' or cancelled_at is null as is_attempt
    from records as own
    left join cancellations on own.key = cancellations.key
    where side = 'sent' and (sent_again_at is null or (instant >= sent_again_at and outcome <> 'cancelled'))
),

attempts as (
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
    from current_rows
),

summed as (
    select
        key,
        bool_or(keyless) as keyless,
        count(*) filter (is_attempt) as attempts,
        min(instant) as first_at,
        max(instant) as last_at,
        min(day) as day,
        max(day) as last_day,
        case when min(due) > min(instant) then min(due) end as due,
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
        count(*) filter (outcome = 'ok' and file_id <> $resent) > 1
        or count(*) filter (outcome = 'accepted' and file_id <> $resent) > 1
        or coalesce(max(instant) filter (file_id <> $resent) > min(instant) filter (outcome = 'ok'), false)
            as sent_after_success,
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
),

standing as (
    select
        summed.*, cancelled_at, cancelled_day, cancelled_on_date,
        coalesce(cancellations.first_day, day) as first_day,
        cancelled_at is not null and sent_again_at is null as cancelled,
        vagueness = $whole_day as date_alone
    from summed
    left join cancellations on summed.key = cancellations.key
)

select
    *,
    cancelled_at + case when cancelled_on_date then $one_day else 0 end as cancelled_by,
    -- The grace of a cancelled message is the receiver's time to cancel it too.
    case when cancelled then cancelled_at else coalesce(due, first_at) end as due_at,
    case when cancelled then cancelled_day else day end as due_day,
    case when cancelled then cancelled_on_date else date_alone and due is null end as due_is_date,
    sent_after_success and $repeat_reason is not null as is_unclear_repeat,
    conflicting or called_differently or cancelled_at is not null as varied,
    cast(null as varchar) as state_key
from standing;
