-- One row per key with several booked rows, which may repeat, replace or reverse each other.

select key, count(*) as events from events where side = 'booked' group by key having count(*) > 1
