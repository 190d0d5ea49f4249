-- One row per message that is booked although its last answer was an error: up to 20 a day, each with the day's count.

with booked as (
    select
        day, key, status, last_at,
        row_number() over (partition by day order by first_at, key) as position,
        count(*) over (partition by day) as total
    from verdicts
    where outcome = 'failed' and bookings > 0
)

select * from booked where position <= 20
