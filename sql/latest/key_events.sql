-- One row per event of the keys that show on the wanted days, and per record without a key.

select * from archive where key in (select key from keys_on_days)

union all

select * from archive where key is null
