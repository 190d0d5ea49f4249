-- What is compared of a group: its sums, or without values its counts. A side with nothing has the sum zero.

-- One row per message in a group. What is booked covers the credits and then the messages that are due first.
create temp table group_members as
with own as (
    select
        messages.* exclude (value), subject,
        case when cancelled then 0 else value end as value,
        case when sum(case when not cancelled then value end) over (partition by subject) < 0 then -1 else 1 end as way
    from messages
    inner join members on messages.key = members.key
),

owed as (
    select
        own.*, pieces,
        sum(own.value) over in_turn as sent_value,
        sum(case when cancelled then 0 else 1 end) over in_turn as turn,
        case when pieces is null then 0 else booked.value end as booked_value,
        own.currency as sent_currency,
        booked.currency as booked_currency,
        $compare_values and own.has_value and coalesce(booked.has_value, true) as comparable
    from own
    left join net_bookings as booked on subject = booked.key
    window in_turn as (partition by subject order by coalesce(own.value * way < 0, false) desc, due_at, own.key)
)

select
    *,
    not cancelled and coalesce(
        case
            when comparable then value * way > 0 and sent_value * way > booked_value * way and $values_differ
            else turn > coalesce(pieces, 0)
        end,
        false
    ) as is_uncovered
from owed;

-- One row per group with a message. Its grace is that of the first that is not covered, or else of the last.
create temp table group_messages as
with placed as (
    select
        *,
        row_number() over (partition by subject order by cancelled, first_at, key) as place,
        row_number() over (
            partition by subject order by
                is_uncovered desc, case when is_uncovered then due_at else -due_at end, due_is_date desc, key
        ) as urgency,
        cancelled and not bool_and(cancelled) over (partition by subject) as is_left_out
    from group_members
)

select
    subject as key,
    count(*) filter (not cancelled) as messages,
    cast(sum(attempts) as bigint) as attempts,
    -- A day before `start` is not judged, so it could show no finding.
    coalesce(min(day) filter (day >= $start and not is_left_out), min(day) filter (not is_left_out)) as day,
    min(first_day) as first_day,
    max(last_day) as last_day,
    min(first_at) filter (place = 1) as first_at,
    min(file_id) filter (place = 1) as file_id,
    min(line) filter (place = 1) as line,
    min(type) filter (place = 1) as type,
    min(due_at) filter (urgency = 1) as due_at,
    min(due_day) filter (urgency = 1) as due_day,
    bool_or(due_is_date and urgency = 1) as due_is_date,
    case when count(value) = count(*) then sum(value) end as value,
    bool_and(has_value) as has_value,
    case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency,
    bool_or(conflicting and not cancelled) as conflicting,
    bool_or(is_unclear_repeat and not cancelled) as is_unclear_repeat,
    bool_and(cancelled) as cancelled,
    max(cancelled_by) as cancelled_at
from placed
group by subject;

-- One row per group that the receiver has logged.
create temp table group_rows as
with placed as (
    select
        documents.*, subject,
        row_number() over (partition by subject order by instant, documents.key, content) as place,
        row_number() over (partition by subject order by instant desc, vagueness desc) as recency
    from documents
    inner join members on documents.key = members.key
)

select
    subject as key,
    coalesce(min(day) filter (day >= $start), min(day)) as day,
    min(day) as first_day,
    max(day) as last_day,
    min(instant) as first_at,
    min(file_id) filter (place = 1) as file_id,
    min(line) filter (place = 1) as line,
    min(type) filter (place = 1) as type,
    max(instant) as row_at,
    min(day) filter (recency = 1) as row_day,
    bool_or(vagueness = $whole_day and recency = 1) as row_is_date,
    bool_or(outcome = 'booked') as was_booked,
    sum(case counts_as when 'booked' then abs(value) when 'reversal' then -abs(value) end) < 0 as overdrawn
from placed
group by subject;

insert into sent_units by name
select *, true as is_group from group_messages;

insert into sent_units by name
select
    key, true as is_group, 0 as messages, 0 as attempts, true as has_value,
    case when $compare_values then 0 end as value
from group_rows
anti join group_messages using (key);

insert into booked_units by name
with amounts as (
    select
        subject, booked_value, abs(value) as amount,
        sum(abs(value)) over (partition by subject order by abs(value), key) as with_smaller_ones
    from group_members
    where comparable and value <> 0
),

off_by_a_member as (
    select distinct subject as key
    from amounts
    inner join group_messages as whole on subject = whole.key
    where abs(whole.value - booked_value) in (amount, with_smaller_ones)
)

select
    coalesce(sent.key, logged.key) as key,
    logged.day, logged.first_day, logged.last_day, logged.first_at, logged.file_id, logged.line,
    case when sent.key is null then logged.type end as type,
    row_at, row_day, row_is_date,
    pieces as bookings,
    case when pieces is null and $compare_values then 0 else booked.value end as value,
    coalesce(booked.has_value, true) as has_value,
    booked.currency,
    booked.instant as arrived_at,
    booked.instant as last_booked,
    coalesce(sent.currency = 'mixed', false) or coalesce(booked.currency = 'mixed', false)
    -- No tolerance covers a whole message.
    or off_by_a_member.key is not null
    -- Nothing stays booked, and yet the receiver's rows do not cancel out.
    or (pieces is null and coalesce(overdrawn or (sent.key is null and not was_booked), false)) as cannot_agree
from group_messages as sent
full join group_rows as logged on sent.key = logged.key
left join net_bookings as booked on coalesce(sent.key, logged.key) = booked.key
left join off_by_a_member on sent.key = off_by_a_member.key;
