-- One row per wanted day and changed key that has, or had, an event on it. Null stands for records without a key.

select distinct day, key from {lookups/touched_events} as touched where day in (select day from days)
