-- One row per key that was first sent between $since and $until, and had no booking by $until.

with keys as (
    select
        key,
        count(*) as events,
        min(case when side = 'sent' then instant end) as sent_at,
        min(case when outcome = 'booked' then instant end) as booked_at
    from archive
    where key in (select key from archive where side = 'sent' and instant between $since and $until)
    group by key
)

select * from keys where sent_at >= $since and coalesce(booked_at > $until, true)
