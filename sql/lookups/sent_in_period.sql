-- One row per key that was sent between `since` and `until`, and may not have been wholly booked by then.
create temp table sought_keys as
select key
from archive
where key in (select key from archive where side = 'sent' and instant between $since and $until)
group by key
having not $one_booking_is_all or coalesce(min(instant) filter (outcome = 'booked') > $until, true);
