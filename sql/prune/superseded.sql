-- With `match = "latest"`, in place of cuts.sql: one row per key with an old update. Its last two old updates stay, since
-- the earlier tells where the attempts for the later begin, and so does its last old booking.
create temp table cuts as
with old as (
    -- A record's first line may be a day older than its last.
    select key, side, instant, day, outcome, cast(part is not null as int) as days_back
    from as_logged
    where key is not null and day < $before
),

newest as (
    select
        key,
        max(instant - days_back * $one_day) filter (side = 'sent') as sent_at,
        max(instant - days_back * $one_day) filter (outcome = 'booked') as booked_at
    from old
    group by key
),

-- A day counts a key once, so its updates go together.
first_days as (
    select key, max(day - days_back) as first_day
    from old
    inner join newest using (key)
    where side = 'sent' and outcome <> 'failed' and instant < sent_at
    group by key
)

select key as unit, coalesce(min(instant), 0) as sent_until, coalesce(any_value(booked_at), 0) as booked_until
from newest
left join first_days using (key)
left join (select key as own, day, instant from archive where side = 'sent') on key = own and day >= first_day
where sent_at is not null and key not in (select key from answers_given where key is not null)
group by key;
