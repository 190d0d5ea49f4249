-- One row per day and clock hour. Messages and their bookings count at the first attempt, attempts at their own time.

with counted as (
    select
        day, hour, keys as sent, keys as booked, 0 as missing, cast(null as bigint) as missing_at,
        keys as attempts, 0 as limited
    from matched_pairs
    union all
    select
        day, hour, case when attempts > 0 then 1 else 0 end, bookings,
        case when verdict = 'missing' then 1 else 0 end, case when verdict = 'missing' then first_at end, 0, 0
    from counted_keys
    union all
    select
        counted_keys.day, records.instant - (records.instant + $hour_shift) % 3600000000, 0, 0, 0, null,
        1, case when records.code = 429 then 1 else 0 end
    from records
    inner join counted_keys on records.key = counted_keys.key
    where records.side = 'sent'
    union all
    select
        day, instant - (instant + $hour_shift) % 3600000000, 1, 0, 1, instant, 1, case when code = 429 then 1 else 0 end
    from lone_attempts
)

select
    day,
    hour,
    cast(sum(sent) as bigint) as sent,
    cast(sum(booked) as bigint) as booked,
    cast(sum(missing) as bigint) as missing,
    min(missing_at) as first_missing,
    max(missing_at) as last_missing,
    cast(sum(attempts) as bigint) as attempts,
    cast(sum(limited) as bigint) as limited
from counted
group by day, hour
