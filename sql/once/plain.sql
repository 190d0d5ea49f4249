-- `match = "once"`: a key is plain if it has exactly one successful attempt and one booking.

-- One row per key that is not.
create temp table irregular_keys as
select key
from events
where key is not null
group by key
having
    count(*) <> 2
    or bit_or(case when outcome in ('ok', 'accepted') then 1 when outcome = 'booked' then 2 else 4 end) <> 3
    or not $short_way;

-- One row per booking of a plain key. Rows of other keys are here too, and find no partner.
create temp view plain_bookings as
select key, instant, vagueness, value, has_value, currency, type, field_values from events where side = 'booked';
