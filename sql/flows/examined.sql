-- One row per event of a key with several booked rows, which may repeat, replace or reverse each other.
create temp table examined_events as
select * from events where key in (select key from events where side = 'booked' group by key having count(*) > 1);
