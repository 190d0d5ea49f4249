-- One row per key that shows on a wanted day, or has a finding there.

select key from archive where day between $first_day and $last_day and day in (select day from days)

union

select key from standing_findings where reviewed
