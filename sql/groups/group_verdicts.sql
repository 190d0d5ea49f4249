-- One row per group, with the first verdict that fits. It is judged by its sums; without values, by its counts.

with compared as (
    select
        group_sums.*,
        {values_differ} or coalesce('mixed' in (sent_currency, booked_currency), false)
        or has_stray_row or (not comparable and messages <> bookings) as differs,
        case when comparable then {too_little} else bookings < messages end as is_short,
        key in (select key from standing_findings where kind = 'value_mismatch') as was_mismatch,
        key in (select subject from members inner join given_verdicts using (key)) as has_bad_member,
        newest_message.first_at < $missing_before
        and (newest_message.vagueness <> 2 or newest_message.day < $missing_before_day) as past_grace,
        newest_row.first_at > $sent_known_until
        or (newest_row.vagueness = 2 and newest_row.day >= $sent_unknown_from) as after_sent_export,
        coalesce(
            case
                when not is_short then newest_row.first_at < sent_gap.attempts_until
                when newest_message.vagueness = 2 then booked_gap.bookings_from is not null
                else newest_message.first_at >= booked_gap.bookings_from
            end,
            false
        ) as near_gap
    from group_sums
    left join unseen_times as booked_gap on newest_message.day = booked_gap.day
    left join unseen_times as sent_gap on newest_row.day = sent_gap.day
),

judged as (
    select
        compared.*,
        given.verdict is not null or has_bad_member as has_bad_line,
        case
            when given.verdict is not null then given.verdict
            when has_bad_member then 'pending'
            when not differs and conflicting then 'key_conflict'
            when not differs then 'matched'
            when was_mismatch and not (is_short and newest_message.first_at >= $overdue_before) then 'value_mismatch'
            when near_gap then 'pending'
            when is_short and not past_grace then 'pending'
            when not is_short and after_sent_export then 'pending'
            else 'value_mismatch'
        end as verdict
    from compared
    left join given_verdicts as given using (key)
)

select *, verdict = 'pending' and near_gap as in_gap from judged
