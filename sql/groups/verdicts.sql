-- One row per examined subject of the wanted days: a group stands in place of its members.

select * from key_verdicts anti join members using (key)

union all by name

select
    key, day, first_day, last_day, first_at, file_id, line, type, attempts, bookings, sent_currency, booked_currency,
    case when messages > 0 then sent_value end as sent_value,
    case when bookings > 0 then booked_value end as booked_value,
    verdict, has_bad_line, in_gap
from group_verdicts
where day in (select day from days) or (
    -- Its members' findings heal, so its own must open, whichever days are wanted.
    verdict not in ('matched', 'pending') and day >= $start
    and key in (select subject from members inner join standing_findings using (key))
)

union all by name

-- While a group has no verdict, its members keep their findings.
select members.key, verdict, has_bad_line, in_gap
from members
inner join group_verdicts on subject = group_verdicts.key
where verdict = 'pending' and (has_bad_line or in_gap)
