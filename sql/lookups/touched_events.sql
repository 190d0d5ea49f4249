-- One row per event that came or went, and per other event of the same key or the same record without a key.

select day, key from changed where day is not null

union all

select day, key from archive where key in (select key from changed)

union all

select day, key from archive where key is null and document in (select document from changed where key is null)
