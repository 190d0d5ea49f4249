-- What is compared of a group: its sums, or without values its counts. A side with nothing has the sum zero.

-- One row per group with a message.
create temp table group_messages as
with placed as (
    select
        messages.*, subject,
        row_number() over (partition by subject order by first_at, messages.key) as place,
        row_number() over (partition by subject order by first_at desc, vagueness desc) as recency
    from messages
    inner join members on messages.key = members.key
)

select
    subject as key,
    count(*) as messages,
    cast(sum(attempts) as bigint) as attempts,
    -- A day before `start` is not judged, so it could show no finding.
    coalesce(min(day) filter (day >= $start), min(day)) as day,
    min(day) as first_day,
    max(last_day) as last_day,
    min(first_at) as first_at,
    min(file_id) filter (place = 1) as file_id,
    min(line) filter (place = 1) as line,
    min(type) filter (place = 1) as type,
    max(first_at) as due_at,
    min(day) filter (recency = 1) as due_day,
    bool_or(date_alone and recency = 1) as due_is_date,
    case when count(value) = count(*) then sum(value) end as value,
    bool_and(has_value) as has_value,
    case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency,
    bool_or(conflicting) as conflicting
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
select
    coalesce(sent.key, logged.key) as key,
    logged.day, logged.first_day, logged.last_day, logged.first_at, logged.file_id, logged.line,
    case when sent.key is null then logged.type end as type,
    row_at, row_day, row_is_date,
    pieces as bookings,
    case when pieces is null and $compare_values then 0 else booked.value end as value,
    coalesce(booked.has_value, true) as has_value,
    booked.currency,
    booked.instant as last_booked,
    coalesce(sent.currency = 'mixed', false) or coalesce(booked.currency = 'mixed', false)
    -- Nothing stays booked, and yet the receiver's rows do not cancel out.
    or (pieces is null and coalesce(overdrawn or (sent.key is null and not was_booked), false)) as cannot_agree
from group_messages as sent
full join group_rows as logged on sent.key = logged.key
left join net_bookings as booked on coalesce(sent.key, logged.key) = booked.key;
