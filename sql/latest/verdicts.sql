-- One row per examined key, with the first verdict that fits, and the day on which that counts.

with known as (
    select
        ends.*, times.due_at, times.due_day, times.sent_at, times.booked_at, differences, booked_value, booked_currency,
        coalesce(times.last_day, sent.day) as newest_day,
        covered_at, covered_day, explained_at, found_at,
        coalesce(was_unexpected, false) as was_unexpected,
        agreement.key is not null as stands,
        coalesce(agrees, false) as agrees,
        coalesce(agreed_lately, false) as agreed_lately,
        -- The receiver's row that no known update may explain.
        case when sent is null then stray else logged end as witness
    from ends
    left join key_times as times using (key)
    left join agreement using (key)
),

-- The other half may lie in a gap, or come after what an export covers. A finding that stands is not doubted again.
doubted as (
    select
        known.*,
        case when sent is null then was_unexpected else found_at is not null end as was_found,
        (sent is null or stands) and (
            witness.instant > $sent_known_until or (witness.vagueness = 2 and witness.day >= $sent_unknown_from)
        ) as after_sent_export,
        coalesce((sent is null or stands) and witness.instant < at_booking.attempts_until, false)
        or coalesce(due_at >= at_update.bookings_from or (sent.vagueness = 2 and at_update.bookings_from is not null), false)
            as near_gap,
        sent is not null and covered_at is not null and explained_at is null
        and coalesce(covered_at >= at_covered.attempts_until, true) as was_wrong,
        not stands and undone_at is not null as undone
    from known
    left join unseen_times as at_update on due_day = at_update.day
    left join unseen_times as at_booking on witness.day = at_booking.day
    left join unseen_times as at_covered on covered_day = at_covered.day
),

judged as (
    select
        doubted.*,
        given.key is not null as has_bad_line,
        case
            when given.key is not null then given.verdict
            when keyless then 'no_key'
            when sent is null and (after_sent_export or near_gap) and not was_found then 'pending'
            when sent is null then 'unexpected'
            when agrees then 'matched'
            when undone and undone_at >= sent_at then 'reversed'
            when due_at is null or agreed_lately then 'pending'
            when undone and undone_at >= due_at and not was_found then 'pending'
            when (near_gap or (after_sent_export and not was_wrong)) and not was_found then 'pending'
            when after_sent_export and explained_at > found_at then 'pending'
            when booked_at is null then 'missing'
            else 'outdated'
        end as verdict
    from doubted
    left join given_verdicts as given using (key)
)

select
    key, keyless, verdict, has_bad_line, first_day, last_day, newest_day, sent, logged, is_tied, agrees, booked_at,
    case when verdict = 'outdated' then differences end as differences,
    coalesce(case when verdict in ('missing', 'outdated') then due_day end, newest_day, stray.day) as day,
    coalesce(case when verdict in ('missing', 'outdated') then due_at end, sent.instant, stray.instant) as first_at,
    coalesce(due_at = sent_at, false) as is_overdue,
    coalesce(after_sent_export and booked_at > sent_at, false) as may_be_superseded,
    coalesce(undone and undone_at >= sent_at, false) as undone,
    verdict = 'pending' and near_gap and (sent is null or is_overdue) as in_gap,
    coalesce(sent.type, logged.type) as type,
    coalesce(messages.attempts, cast(sent is not null as int)) as attempts,
    cast(stands or (sent is null and logged.outcome = 'booked') as int) as bookings,
    sent.value as sent_value,
    case when sent is null and logged.outcome = 'booked' then logged.value else booked_value end as booked_value,
    sent.currency as sent_currency,
    coalesce(booked_currency, logged.currency) as booked_currency,
    coalesce(sent.file_id, stray.file_id) as file_id,
    case when sent is null then stray.line else sent.line end as line
from judged
left join messages using (key)
