-- One row per group that has any event: what was sent and what stays booked. A side with nothing has the sum zero.

with sent as (
    select
        subject as key,
        count(*) as messages,
        cast(sum(attempts) as bigint) as attempts,
        -- A day before `start` is not judged, so it could show no finding.
        coalesce(min(day) filter (day >= $start), min(day)) as day,
        min(day) as first_day,
        max(last_day) as last_day,
        arg_min(struct_pack(first_at, file_id, line, type), (first_at, messages.key)) as oldest,
        arg_max(struct_pack(first_at, day, vagueness), (first_at, vagueness)) as newest,
        case when count(value) = count(*) then sum(value) end as value,
        bool_and(has_value) as has_value,
        case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency,
        bool_or(conflicting) as conflicting
    from messages
    inner join members on messages.key = members.key
    group by subject
),

logged as (
    select
        subject as key,
        coalesce(min(day) filter (day >= $start), min(day)) as day,
        min(day) as first_day,
        max(day) as last_day,
        arg_min(struct_pack(first_at := instant, file_id, line, type), (instant, documents.key, content)) as oldest,
        arg_max(struct_pack(first_at := instant, day, vagueness), (instant, vagueness)) as newest,
        bool_or(outcome = 'booked') as was_booked,
        sum(abs(value) * case counts_as when 'booked' then 1 when 'reversal' then -1 else 0 end) < 0 as overdrawn
    from documents
    inner join members on documents.key = members.key
    group by subject
)

select
    key,
    coalesce(sent.day, logged.day) as day,
    least(sent.first_day, logged.first_day) as first_day,
    greatest(sent.last_day, logged.last_day) as last_day,
    unnest(coalesce(sent.oldest, logged.oldest)),
    sent.newest as newest_message,
    logged.newest as newest_row,
    coalesce(messages, 0) as messages,
    coalesce(attempts, 0) as attempts,
    coalesce(pieces, 0) as bookings,
    case when messages is null and $compare_values then 0 else sent.value end as sent_value,
    case when pieces is null and $compare_values then 0 else booked.value end as booked_value,
    sent.currency as sent_currency,
    booked.currency as booked_currency,
    $compare_values and coalesce(sent.has_value, true) and coalesce(booked.has_value, true) as comparable,
    -- Nothing stays booked, and yet the receiver's rows do not cancel out.
    pieces is null and coalesce(overdrawn or (messages is null and not was_booked), false) as has_stray_row,
    coalesce(conflicting, false) as conflicting,
    booked.instant as last_booked
from sent
full join logged using (key)
left join net_bookings as booked using (key)
