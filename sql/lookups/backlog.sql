-- For the alert `receiver_backlog`.

-- One row per event and message that it speaks of: a booking is also that of the further keys that it names.
create temp view steps_taken as
with booked as (
    select subject, key, instant, other_keys from events inner join members using (key) where outcome = 'booked'
),

further as (
    select subject, instant, unnest(string_split(other_keys, $and)) as other from booked
),

named as (
    select key, instant from booked
    union all
    select key, instant
    from further
    inner join members on further.subject = members.subject and other = split_part(key, $used_on, 1)
)

select key, case when outcome in ('ok', 'accepted') then greatest(instant, due) else instant end as instant, side, outcome
from events
union all
select key, instant, 'booked', 'booked' from named
union all
-- No row names a message that a person has paired.
select key, instant, 'booked', 'booked'
from members
inner join (select subject, min(instant) as instant from booked group by subject) using (subject)
where key not in (select key from named);

-- One row per mark in time, from `since` on: how many messages had been answered with 2xx, were due, and
-- were not yet booked or cancelled.
-- The first piece of a sum shows that the receiver works, so it counts as the booking.
-- Only keys with an event since then are counted; the others add the same to every mark.
create temp table backlog as
with recent as (
    select
        min(case when outcome in ('ok', 'accepted') then instant end) as answered,
        min(case when outcome = 'booked' or (side = 'sent' and outcome = 'cancelled') then instant end) as settled
    from steps_taken
    where key in (select key from steps_taken where instant > $since)
    group by key
)

select mark, count(case when answered <= mark and coalesce(settled > mark, true) then 1 end) as messages
from marks
cross join recent
group by mark;
