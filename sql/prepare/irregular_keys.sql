-- One row per key that has anything but exactly one successful attempt and one booking, whose verdict is given,
-- or that belongs to a group.

with counted as (
    select
        key,
        count(*) as events,
        bit_or(case when outcome in ('ok', 'accepted') then 1 when outcome = 'booked' then 2 else 4 end) as outcomes
    from events
    where key is not null
    group by key
)

select key, events from counted where events <> 2 or outcomes <> 3 or not $short_way

union all

select key, 2 from given_verdicts

union all

select key, 2 from members
