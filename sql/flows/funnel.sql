-- One row per day of entering the flow and step. A record that has fanned out is only as far as its slowest part.

with per_record as (
    select
        entered, origin, step,
        bool_and(attempts > 0) as is_sent,
        bool_and(bookings > 0) as is_booked,
        bool_or(bookings = 0 or state is not null) as stops
    from journeys
    where first_step = 0
    group by all
),

whole as (
    select *, step <= coalesce(min(step) filter (stops) over (partition by origin), step) as arrived from per_record
)

select
    entered as day, step,
    count(*) filter (arrived and is_sent) as sent,
    count(*) filter (arrived and is_booked) as booked
from whole
group by all
