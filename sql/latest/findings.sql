-- As results/findings.sql.

select
    verdict as kind, key, day, first_day, last_day, first_at, type, attempts, bookings, sent_value, booked_value,
    sent_currency, booked_currency, differences, file_id, line
from verdicts
where verdict not in ('matched', 'pending') and day in (select day from days)
