-- What is compared of a key that stands alone: its message, and its bookings.

insert into sent_units by name
select
    key, keyless, day, first_at, first_day, last_day, file_id, line, type, attempts, has_value, currency,
    conflicting, is_unclear_repeat, cancelled, cancelled_by as cancelled_at, due_at, due_day, due_is_date,
    case when cancelled then 0 else 1 end as messages,
    case when not cancelled then value end as value,
    case when vagueness = $exact_time and not cancelled then first_at end as exact_at
from messages
anti join members using (key);

insert into booked_units by name
with logged as (
    select
        *,
        row_number() over (
            partition by key order by case when outcome = 'booked' then 1 else 2 end, instant, content, file_id, copy
        ) as place,
        row_number() over (
            partition by key order by
                case when counts_as = 'superseded' then 2 else 1 end, instant desc, progress desc, content, file_id, copy
        ) as recency
    from documents
    anti join members using (key)
),

history as (
    select
        key,
        bool_or(keyless) as keyless,
        min(day) as first_day,
        max(day) as last_day,
        min(case when place = 1 then day end) as day,
        min(case when place = 1 then instant end) as first_at,
        min(case when place = 1 then vagueness end) as vagueness,
        min(case when place = 1 then file_id end) as file_id,
        min(case when place = 1 then line end) as line,
        min(case when place = 1 then currency end) as currency,
        coalesce(min(case when place = 1 then type end), min(type)) as type,
        bool_or(counts_as in ('cancelled', 'reversal')) as has_reversal,
        max(case when outcome = 'booked' then instant end) as ever_booked_at,
        case when not bool_or(outcome = 'booked') then sum(case when counts_as = 'reversal' then value end) end
            as lone_reversals,
        min(case when outcome = 'failed' then instant end) as first_failure,
        max(case when outcome = 'failed' then instant end) as last_failure,
        min(case when recency = 1 then outcome end) as receiver_outcome,
        min(case when recency = 1 then status end) as receiver_status,
        min(case when recency = 1 then error end) as receiver_error
    from logged
    group by key
),

booked as (
    select
        key,
        count(*) as bookings,
        sum(value) as value,
        bool_or(has_value) as has_value,
        case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency,
        min(case when vagueness = $exact_time then instant end) as first_booked,
        min(instant) as arrived_at,
        max(instant) as last_booked
    from bookings
    group by key
)

select
    history.key, history.keyless, history.day, history.first_at, history.first_day, history.last_day, history.file_id,
    history.line, history.type, booked.bookings, booked.has_value, first_booked, arrived_at, last_booked, differences,
    coalesce(booked.value, case when $is_statement and sent.key is null then lone_reversals end) as value,
    coalesce(booked.currency, history.currency) as currency,
    -- What was taken back because the sender had cancelled it says nothing about the message that followed.
    booked.key is null and has_reversal and coalesce(cancelled_at is null or ever_booked_at >= sent.first_at, false)
        as undone,
    has_reversal,
    history.first_at as row_at, history.day as row_day, vagueness = $whole_day as row_is_date,
    receiver_outcome, receiver_status, receiver_error, first_failure, last_failure
from history
left join booked on history.key = booked.key
left join sent_units as sent on history.key = sent.key
left join differing_fields on history.key = differing_fields.key;
