-- One row per irregular key, with the times that matter. `due_at` is its newest update that has outlasted its grace.
-- An update that was found overdue stays so, even if the booked export is replaced by an older one.
-- `covered_at` is the newest booking that the sent export vouches for, if a later one is beyond it.

with found_before as (
    select
        key,
        max(first_at) filter (kind in ('missing', 'outdated') and first_at < $overdue_before) as found_at,
        bool_or(kind = 'unexpected') as was_unexpected
    from standing_findings
    group by key
),

marked as (
    select
        key, side, instant, day, was_unexpected, found_at,
        outcome = 'booked' as is_booking,
        instant > $sent_known_until or (vagueness = 2 and day >= $sent_unknown_from) as after_sent_export,
        side = 'sent' and (
            (instant < $missing_before and (vagueness <> 2 or day < $missing_before_day)) or instant <= found_at
        ) as is_due
    from key_events
    semi join irregular_keys using (key)
    left join found_before using (key)
    where portion <> 0
),

covered as (
    select key, max(instant) filter (not after_sent_export) as covered_at
    from marked
    where is_booking
    group by key
    having bool_or(after_sent_export)
),

times as (
    select
        key,
        max(instant) filter (is_due) as due_at,
        max(day) filter (is_due) as due_day,
        min(instant) filter (side = 'booked') as first_logged,
        max(instant) filter (side = 'booked') as last_logged,
        max(covered_at) as covered_at,
        max(day) filter (is_booking and instant = covered_at) as covered_day,
        max(instant) filter (side = 'sent' and instant < covered_at - $grace) as due_when_covered,
        max(found_at) as found_at,
        coalesce(bool_or(was_unexpected), false) as was_unexpected
    from marked
    left join covered using (key)
    group by key
)

select * from times inner join heads using (key)
