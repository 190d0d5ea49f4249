-- As results/hours.sql. A key counts at its first update of the day, attempts at their own time.

with counted as (
    select day, hour, sent, booked, keys, verdict = 'missing' as is_missing, earliest, latest, 0 as attempts, 0 as limited
    from counted_keys
    union all
    select day, instant - (instant + $hour_shift) % 3600000000, 0, 0, 0, false, null, null, 1, cast(limited as int)
    from attempts
)

select
    day,
    hour,
    cast(sum(sent) as bigint) as sent,
    cast(sum(booked) as bigint) as booked,
    cast(sum(case when is_missing then keys else 0 end) as bigint) as missing,
    min(earliest) filter (is_missing) as first_missing,
    max(latest) filter (is_missing) as last_missing,
    cast(sum(attempts) as bigint) as attempts,
    cast(coalesce(sum(limited), 0) as bigint) as limited
from counted
group by day, hour
