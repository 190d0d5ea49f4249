-- One row per record of a wanted day, at whichever step, and record that it has become, itself included.

with recursive reached as (
    select step as first_step, subject as origin, day as entered, step, subject
    from subjects
    where day in (select day from days)
    union
    select first_step, origin, entered, reached.step + 1, continued_by
    from reached
    inner join links on reached.step = links.step and reached.subject = links.subject
    where continued_by is not null
)

select reached.*, key, first_day, last_day, attempts, bookings, state
from reached
inner join subjects using (step, subject)
left join (select step, subject, state from resting) as own using (step, subject)
