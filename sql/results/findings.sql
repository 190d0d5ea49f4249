-- One row per finding about a key, or about a record without one.

select
    verdict as kind, key, day, first_day, last_day, first_at, type, attempts, bookings, sent_value, booked_value,
    sent_currency, booked_currency, differences, file_id, line
from verdicts
where verdict not in ('matched', 'pending')
