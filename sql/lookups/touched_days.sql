-- One row per day whose result can have changed: a day on which a changed key has, or had, an event.

select day from changed where day is not null

union

select day from archive where key in (select key from changed)

union

select day from archive where key is null and document in (select document from changed where key is null)
