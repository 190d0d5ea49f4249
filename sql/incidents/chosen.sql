-- One row per event, and per further key that a booking names.
create temp view chosen_events as
select * from archive where key is not null
union all by name
select * exclude (key), unnest(string_split(other_keys, $and)) as key
from archive
where side = 'booked' and other_keys is not null;
