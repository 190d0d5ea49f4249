-- One row per event of a key with several booked rows, which may repeat, replace or reverse each other, or with a
-- cancellation; and per event without a key.
create temp table examined_events as
select *
from events
where key is null or key in (
    select key from events where side = 'booked' group by key having count(*) > 1
    union all
    select key from events where side = 'sent' and outcome = 'cancelled'
);
