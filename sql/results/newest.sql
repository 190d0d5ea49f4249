-- One row per day on which something was logged: its newest attempt and booking, whichever day they count on.

select
    day,
    max(case when side = 'sent' then instant end) as attempt,
    max(case when outcome = 'booked' then instant end) as booking
from events
group by day
