-- One row per key that must go through every rule, with the number of its events if that is one.

select key, min(events) as events from irregular_keys group by key

union all

select differing_key, 2 from plain_pairs where differing_key is not null
