-- One row per message that was sent by `until` and is not cancelled: how far it was at each end of the period.
create temp table period as
select
    key, today.subject, today.sent_at, today.value, today.currency,
    at_end.subject as subject_then, at_end.booked_value, today.booked_at,
    at_start.booked_at is not null as booked_at_start,
    at_end.booked_at is not null as booked_at_end,
    false as replaced
from progress as today
left join at_start using (key)
left join at_end using (key)
where today.sent_at <= $until and today.last_day >= $start;
