-- One row per examined subject of the wanted days: a group stands in place of its members.

select * from key_verdicts anti join members using (key)

union all by name

select
    key, day, first_day, last_day, first_at, file_id, line, type, attempts, bookings, sent_currency, booked_currency,
    case when messages > 0 then sent_value end as sent_value,
    case when bookings > 0 then booked_value end as booked_value,
    verdict, has_bad_line, in_gap
from group_verdicts
where day in (select day from days)
