-- One row per day whose result can have changed: a day on which a changed key has, or had, an event.

select distinct day from {lookups/touched_events} as touched
