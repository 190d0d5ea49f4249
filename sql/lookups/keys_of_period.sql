-- One row per key that was sent by `until`, less those that were plainly booked before `first` and have rested since.
-- Null stands for the records without a key.
create temp table sought_keys as
select key
from archive
group by key
having
    bool_or(side = 'sent' and instant <= $until)
    and not (
        $one_booking_is_all and key is not null and max(instant) < $first
        and bool_or(outcome = 'booked') and bool_and(side = 'sent' or outcome = 'booked')
    );
