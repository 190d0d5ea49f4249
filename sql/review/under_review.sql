-- The rows of `results` that the ledger must be given. Those of unchanged keys stand there already.

select * from results where day not in (select day from days_of_keys) or key in (select key from changed_keys)
