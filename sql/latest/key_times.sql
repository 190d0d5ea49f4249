-- One row per irregular key, with the times that matter. `due_at` is its newest update that has outlasted its grace.
-- An update that was found overdue stays so, even if the booked export is replaced by an older one.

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
        side = 'sent' and (
            (instant < $missing_before and (vagueness <> 2 or day < $missing_before_day)) or instant <= found_at
        ) as is_due
    from key_events
    semi join irregular_keys using (key)
    left join found_before using (key)
    where portion <> 0
),

times as (
    select
        key,
        max(instant) filter (is_due) as due_at,
        max(day) filter (is_due) as due_day,
        min(instant) filter (side = 'booked') as first_logged,
        max(instant) filter (side = 'booked') as last_logged,
        max(found_at) is not null as was_behind,
        coalesce(bool_or(was_unexpected), false) as was_unexpected
    from marked
    group by key
)

select * from times inner join heads using (key)
