-- One row per group of keys on the wanted days that are matched without going through sql/match.

select * from plain_pairs where differing_key is null and day in (select day from days)
