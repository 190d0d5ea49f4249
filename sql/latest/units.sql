-- What is compared of a key under `match = "latest"`: its newest state on each side.

-- One row per record at either end of a side's history.
create temp table ends as
with placed as (
    select
        key, keyless, side, instant, day, vagueness, value, currency, type, outcome, status, error, file_id, line,
        cancels,
        row_number() over (
            partition by key, side order by
                instant desc, overtaken, case outcome when 'waiting' then 1 when 'failed' then 2 when 'booked' then 3 else 4 end desc,
                content desc, file_id, copy
        ) = 1 as is_last,
        row_number() over (partition by key, side order by instant, content, file_id, copy) = 1 as is_first,
        max(case when side = 'booked' and outcome in ('cancelled', 'reversal') then instant end) over (partition by key)
            as undone_at,
        min(day) over (partition by key) as first_day,
        max(day) over (partition by key) as last_day
    from states
)

select * from placed where is_first or is_last;

insert into sent_units by name
with due_cancellations as (
    select distinct key from sent_states where role = 'present' and is_due and cancels
),

known as (
    select
        ends.*, sent_at, sent_day, due_day, exact_due_at, messages.attempts,
        times.due_at as fault_at,
        -- Nothing is due while the receiver has a recent state, or one side has taken the due one back and a newer is
        -- on its way.
        case
            when agreed_lately then null
            when agreement.key is null and undone_at >= times.due_at and found_at is null then null
            when agreement.key is null and due_cancellations.key is not null then null
            else times.due_at
        end as due_at
    from ends
    left join key_times as times on ends.key = times.key
    left join agreement on ends.key = agreement.key
    left join messages on ends.key = messages.key
    left join due_cancellations on ends.key = due_cancellations.key
    where side = 'sent' and is_last
)

select
    key, keyless, coalesce(sent_day, day) as day, instant as first_at, first_day, last_day, file_id, line, type,
    coalesce(attempts, 1) as attempts, case when not cancels then value end as value, currency,
    cancels as cancelled, fault_at, due_day as fault_day,
    due_at, due_day, exact_due_at is distinct from due_at as due_is_date,
    not coalesce(fault_at = sent_at, false) as has_newer
from known;

insert into booked_units by name
with known as (
    select
        newest.*, oldest.day as oldest_day, oldest.instant as oldest_at, oldest.vagueness as oldest_vagueness,
        oldest.file_id as oldest_file, oldest.line as oldest_line,
        sent_at, booked_at, covered_at, covered_day, agrees, differences, explained_at, booked_value, booked_currency,
        sent.key is null as never_sent,
        agreement.key is not null as stands,
        -- What the receiver said about an earlier state does not count.
        newest.instant >= messages.first_at and newest.outcome in ('failed', 'waiting') as is_reply
    from ends as newest
    inner join ends as oldest on newest.key = oldest.key and oldest.side = 'booked' and oldest.is_first
    left join sent_units as sent on newest.key = sent.key
    left join key_times as times on newest.key = times.key
    left join agreement on newest.key = agreement.key
    left join messages on newest.key = messages.key
    where newest.side = 'booked' and newest.is_last
)

select
    key, keyless, oldest_day as day, oldest_at as first_at, first_day, last_day, oldest_file as file_id,
    oldest_line as line, type, differences, explained_at, booked_at as last_booked,
    case when stands or (never_sent and outcome = 'booked') then 1 else 0 end as bookings,
    case when never_sent and outcome = 'booked' then known.value else booked_value end as value,
    coalesce(booked_currency, known.currency) as currency,
    coalesce(not stands and undone_at >= sent_at, false) as undone,
    case when booked_at is not null then coalesce(known.agrees, false) end as agrees,
    case when never_sent then oldest_at else instant end as row_at,
    case when never_sent then oldest_day else known.day end as row_day,
    case when never_sent then oldest_vagueness else vagueness end = $whole_day as row_is_date,
    case when not never_sent and explained_at is null then covered_at end as wrong_at,
    covered_day as wrong_day,
    case when is_reply then outcome end as receiver_outcome,
    case when is_reply then status end as receiver_status,
    case when is_reply then error end as receiver_error,
    case when is_reply and outcome = 'failed' then instant end as first_failure,
    case when is_reply and outcome = 'failed' then instant end as last_failure
from known;
