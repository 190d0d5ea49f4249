-- One row per examined subject, with its verdict. Here grace, gaps and existing findings have their say.
-- Only sql/latest asks them before, to choose which of a key's states is the one that is due.
create temp table verdicts as
with paired as (
    select
        coalesce(sent.key, booked.key) as key,
        coalesce(is_group, false) as is_group,
        coalesce(sent.keyless, booked.keyless) as keyless,
        coalesce(sent.day, booked.day) as own_day,
        coalesce(sent.first_at, booked.first_at) as own_at,
        least(sent.first_day, booked.first_day) as first_day,
        greatest(sent.last_day, booked.last_day) as last_day,
        coalesce(sent.file_id, booked.file_id) as file_id,
        case when sent.first_at is null then booked.line else sent.line end as line,
        coalesce(sent.type, booked.type) as type,
        coalesce(messages, 0) as messages,
        coalesce(attempts, 0) as attempts,
        coalesce(bookings, 0) as bookings,
        sent.value as sent_value,
        booked.value as booked_value,
        sent.currency as sent_currency,
        booked.currency as booked_currency,
        coalesce($compare_values and sent.has_value and booked.has_value, false) as comparable,
        cast(floor((first_booked - exact_at) / 1e6) as bigint) as delay,
        sent.key is null as never_sent,
        not coalesce(is_group, false) and coalesce(bookings, 0) = 0 and agrees is null as unbooked,
        coalesce(not agrees, false) as is_behind,
        coalesce(undone, false) as undone,
        coalesce(has_newer, false) as has_newer,
        coalesce(cancelled, false) as cancelled,
        coalesce(cancelled or cancelled_at >= $missing_before, false) as awaits_reversal,
        pruned_keys.key is not null as was_pruned,
        coalesce(was_booked, false) as was_booked_before,
        coalesce(was_booked and not coalesce(has_reversal, false), false) as pruned_booking_stands,
        case when is_group then sent.first_day else due_day end as waits_since, -- a gap from then on matters
        conflicting, is_unclear_repeat, cannot_agree, agrees, differences, arrived_at, last_booked, fault_at, fault_day,
        due_at, due_day, due_is_date, row_at, row_day, row_is_date, wrong_at, wrong_day, explained_at
    from sent_units as sent
    full join booked_units as booked on sent.key = booked.key
    left join pruned_keys on coalesce(sent.key, booked.key) = pruned_keys.key
),

compared as (
    select
        *,
        $values_differ or coalesce(cannot_agree, false) or (not comparable and messages <> bookings) as differs,
        ($adds_up or is_group) and case when comparable then $too_little else bookings < messages end as is_short
    from paired
),

-- Which side could still put it right?
undoing as (
    select
        *,
        awaits_reversal and (bookings > 0 or pruned_booking_stands)
        and (cancelled or differs or (bookings > 1 and not is_group)) as lacks_reversal,
        not never_sent and (
            undone or ($takes_back and bookings > 0 and (differs or differences is not null or (bookings > 1 and not is_group)))
        ) as could_be_corrected
    from compared
),

lacking as (
    select
        *,
        not never_sent and (unbooked or is_behind or lacks_reversal or (differs and is_short and messages > 0))
            as lacks_booking,
        never_sent or ((is_behind or cancelled) and bookings > 0) or (is_group and differs and not is_short)
            as lacks_attempt
    from undoing
),

-- What it lacks may still come, lie in a gap, or be newer than what an export covers.
doubted as (
    select
        lacking.*,
        given.verdict as given_verdict,
        lacks_booking and not coalesce($past_grace, false) as in_grace,
        coalesce(due_at + case when due_is_date then $one_day - 1 else 0 end >= at_due.mended_from, false)
            as grace_meets_gap,
        lacks_attempt and coalesce(row_at < at_row.attempts_until, false) as near_sent_gap,
        lacks_attempt and coalesce($beyond_export, false) as beyond_export,
        wrong_at is not null and coalesce(wrong_at >= at_wrong.attempts_until, true) as was_wrong_before,
        coalesce(
            case
                when never_sent then was_unexpected
                when $has_states then found_at is not null
                else was_missing or (was_mismatch and not unbooked)
            end,
            false
        ) as was_found,
        coalesce(explained_at > found_at, false) as was_mended,
        found.key is not null as has_finding
    from lacking
    left join given on lacking.key = given.key
    left join found on lacking.key = found.key
    left join gap_times as at_due on waits_since = at_due.day
    left join gap_times as at_row on row_day = at_row.day
    left join gap_times as at_wrong on wrong_day = at_wrong.day
),

weighed as (
    select
        *,
        -- The booking may come. A finding is not doubted again, unless a longer grace or a newer message gives it time.
        (
            (in_grace or (lacks_booking and grace_meets_gap))
            and not (was_found and coalesce(due_at < $overdue_before, false))
        )
        -- The attempt may lie in a gap.
        or (near_sent_gap and not was_found)
        -- The attempt may be in the next export, unless an older booking was wrong already.
        or (beyond_export and not was_wrong_before and (was_mended or not was_found)) as may_wait,
        could_be_corrected and grace_meets_gap and not has_finding as may_be_corrected
    from doubted
),

judged as (
    select
        *,
        case
            when given_verdict is not null then given_verdict
            when keyless then 'no_key'
            when pruned_booking_stands and bookings > 0 then 'duplicate'
            when was_booked_before and undone then 'reversed'
            when never_sent and may_wait then 'pending'
            when never_sent then 'unexpected'
            when agrees or (cancelled and not lacks_reversal) then 'matched'
            when may_be_corrected or (lacks_reversal and may_wait) then 'pending'
            when cancelled then 'not_cancelled'
            when undone then 'reversed'
            when unbooked and not may_wait then 'missing'
            when bookings > 1 and not is_group then 'duplicate'
            when (conflicting or is_unclear_repeat) and not (is_group and differs) then 'key_conflict'
            when may_wait then 'pending'
            when is_behind then 'outdated'
            when differs then 'value_mismatch'
            when differences is not null then 'field_mismatch'
            else 'matched'
        end as verdict
    from weighed
),

placed as (
    select
        *,
        verdict in ('missing', 'outdated') as is_loss,
        -- What began before `start`, goes on after it and is not in order counts on the first judged day.
        case when last_day >= $start and verdict <> 'matched' then $start end as earliest_day
    from judged
)

select
    key, verdict, is_group, keyless, first_day, last_day, file_id, line, type, messages, attempts, bookings,
    sent_value, booked_value, sent_currency, booked_currency, comparable, differs, differences, agrees, undone,
    cancelled, has_newer, was_pruned, pruned_booking_stands, last_booked, delay, due_at, due_is_date, arrived_at,
    greatest(own_day, earliest_day) as own_day,
    greatest(coalesce(case when is_loss then fault_day end, own_day), earliest_day) as day,
    coalesce(case when is_loss then fault_at end, own_at) as first_at,
    case when verdict = 'key_conflict' and not conflicting then $repeat_reason end as reason,
    case when comparable and not differs and messages > 0 and not unbooked then sent_value - booked_value end
        as tolerated,
    messages > 0 and bookings > 0 and verdict <> 'pending' as has_arrived,
    given_verdict is not null as has_bad_line,
    given_verdict is not null
    or (verdict = 'pending' and (may_be_corrected or (lacks_booking and grace_meets_gap) or near_sent_gap) and not has_newer)
        as withheld,
    -- The receiver may have a newer state than any that the sent export shows.
    beyond_export and coalesce(last_booked > own_at, false) as may_be_superseded
from placed;
