-- One row per mark in time, from $since on: how many messages had been answered with 2xx and not yet booked.
-- The first piece of a sum shows that the receiver works, so it counts as the booking.
-- Only keys with an event since then are counted; the others add the same to every mark.

with recent as (
    select
        min(case when outcome in ('ok', 'accepted') then instant end) as answered,
        min(case when outcome = 'booked' then instant end) as booked
    from steps_taken
    where key in (select key from steps_taken where instant > $since)
    group by key
)

select mark, count(case when answered <= mark and coalesce(booked > mark, true) then 1 end) as messages
from marks
cross join recent
group by mark
