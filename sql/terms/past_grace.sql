-- Whether what was due at `due_at` has outlasted its grace. With a date alone, the grace begins at the day's end.
due_at < $missing_before and (not due_is_date or due_day < $missing_before_day)
