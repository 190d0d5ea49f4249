-- What follows from the verdicts, under every rule. recon/match/day_sums.py adds up the days of all slices.

-- One row per finding about a subject.
create temp view findings as
select
    verdict as kind, key, day, first_day, last_day, first_at, type, attempts,
    bookings + case when verdict in ('duplicate', 'not_cancelled') and pruned_booking_stands then 1 else 0 end as bookings,
    cast(reason as varchar) as reason,
    case when messages > 0 then sent_value end as sent_value,
    case when bookings > 0 or not is_group then booked_value end as booked_value,
    -- One more success is no news about a key that is booked.
    contents + case when is_group or verdict in ('missing', 'outdated', 'reversed', 'key_conflict') then successes else 1 end
        as sendings,
    case when verdict in ('missing', 'outdated', 'reversed') then succeeded_at end as succeeded_at,
    sent_currency, booked_currency, differences, file_id, line
from verdicts
left join sendings using (key)
where verdict not in ('matched', 'pending') and (
    day in (select day from days)
    -- Its members' findings heal, so a group's own must open, whichever days are wanted.
    or (day >= $start and key in (select subject from members inner join found using (key)))
);

-- One row per message that has not arrived, and is overdue, got no plain success, or failed at the receiver.
-- A group has no attempts of its own to repeat, so it is never here.
create temp view queue as
select
    case when verdicts.agrees is null then 'missing' else 'outdated' end as kind,
    messages.key, own_day as day, messages.attempts, messages.first_at, last_at, date_alone,
    messages.due as due_at, was_pruned,
    sent_value as value, sent_currency as currency, outcome, code, status, retry_after, method, payload, maybe_applied,
    has_bad_line as withheld, wire_key, state_key, varied, receiver_outcome, receiver_status,
    reused.subject is not null as reused,
    contents + successes as sendings,
    case when receiver_outcome = 'failed' then coalesce(receiver_error, error) else error end as error,
    least(messages.first_failure, booked.first_failure) as failed_at
from verdicts
inner join messages on verdicts.key = messages.key
left join booked_units as booked on verdicts.key = booked.key
left join sendings on verdicts.key = sendings.key
left join key_uses as reused on verdicts.key = reused.subject and reused.side = 'sent' and reused.until is not null
where
    own_day in (select day from days)
    and not (coalesce(verdicts.agrees, verdicts.bookings > 0) or verdicts.undone or verdicts.keyless or may_be_superseded)
    and not verdicts.cancelled
    and (
        (verdict in ('missing', 'outdated') and not has_newer)
        or outcome <> 'ok'
        -- A successful attempt after the receiver's failure makes the message merely pending.
        or (last_failure is not null and (messages.attempts = 1 or last_at <= last_failure))
    );

-- One row per message that is booked although its last answer was an error: each day's oldest. The first stands for all.
create temp table booked_anyway as
with booked as (
    select
        verdicts.day, verdicts.key, verdicts.first_at, status, last_at,
        row_number() over (partition by verdicts.day order by verdicts.first_at, verdicts.key) as position,
        count(*) over (partition by verdicts.day) as total
    from verdicts
    inner join messages on verdicts.key = messages.key
    where outcome = 'failed' and bookings > 0 and agrees is null and not verdicts.cancelled
)

select day, key, first_at, status, last_at, case when position = 1 then total else 0 end as stands_for
from booked
where position <= $most_booked_anyway;

-- One row per pending subject: each day's oldest.
create temp table pending_keys as
with waiting as (
    select *, row_number() over (partition by day order by first_at, key) as position
    from verdicts
    where verdict = 'pending' and day in (select day from days)
)

select day, key, first_at, attempts, bookings, coalesce(withheld, false) as withheld, file_id, line
from waiting
where position <= $most_pending;

-- One row per day, message type, pair of currencies and verdict. The daily row and the bridge are sums of these.
create temp table totals as
select
    day, type, sent_currency, booked_currency, verdict, withheld,
    cast(sum(keys) as bigint) as keys,
    cast(sum(sent) as bigint) as sent,
    cast(sum(attempts) as bigint) as attempts,
    cast(sum(booked) as bigint) as booked,
    sum(sent_value) as sent_value,
    sum(booked_value) as booked_value,
    sum(tolerated) as tolerated_value,
    cast(sum(case when slow_until >= deadline then keys else 0 end) as bigint) as late,
    max(last_booked) as last_booked
from counted
left join deadlines using (slow_from, slow_from_date)
where day in (select day from days)
group by day, type, sent_currency, booked_currency, verdict, withheld;

-- One row per day and clock hour. Messages and their bookings count at the first attempt, attempts at their own time.
create temp table hours as
with timed as (
    select
        day, first_at as instant, sent, booked, case when verdict = 'missing' then first_at end as missing_at,
        0 as attempts, 0 as limited
    from counted
    union all
    select day, instant, 0, 0, null, attempts, limited from counted_attempts
)

select
    day,
    instant - (instant + $hour_shift) % $one_hour as hour,
    cast(sum(sent) as bigint) as sent,
    cast(sum(booked) as bigint) as booked,
    count(missing_at) as missing,
    cast(sum(attempts) as bigint) as attempts,
    cast(sum(limited) as bigint) as limited
from timed
group by 1, 2;

-- One row per day and number of seconds from first attempt to first booking, where both times are exact.
create temp table delays as
select day, delay, cast(sum(keys) as bigint) as keys from counted where delay is not null group by day, delay;

-- One row per day on which something was logged: its newest attempt and booking, whichever day they count on.
create temp table newest as
select
    day,
    max(case when side = 'sent' then instant end) as attempt,
    max(case when outcome = 'booked' then instant end) as booking
from (
    select side, outcome, day, instant from events
    union all
    select side, outcome, day, instant from sifted_newest
) as logged
group by day;
