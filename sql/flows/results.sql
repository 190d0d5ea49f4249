-- What is stored about a flow.

-- One row per wanted day with records: the days that their journeys touch, and whether any has a loose end.
create temp table spans as
select
    entered as day,
    min(first_day) as first_day,
    max(last_day) as last_day,
    bool_or(coalesce(state <> 'unknown', false)) as loose,
    bool_or(coalesce(state in ('in_grace', 'withheld'), false) and step = first_step) as undecided
from journeys
group by entered;

-- One row per day of entering the flow and step. A record that has fanned out is only as far as its slowest part.
create temp table funnel as
with per_record as (
    select
        entered, origin, step,
        bool_and(attempts > 0) as is_sent,
        bool_and(bookings > 0) as is_booked,
        bool_or(bookings = 0 or state is not null) as stops
    from journeys
    where enters and not withdrawn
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
group by all;

-- One row per record of a later step, with its key at the first step. Of several, the lowest.
create temp table origins as
select step, subject, min(origin) as origin
from journeys
where enters and step > 0
group by all;
