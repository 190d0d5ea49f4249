-- One row per key that takes the short way: its pieces added up, as net_bookings.sql would.

select
    key,
    max(instant) as instant,
    max(vagueness) as vagueness,
    sum(value) as value,
    bool_and(has_value) as has_value,
    case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency,
    min(type) as type,
    min(field_values) as field_values
from events
where side = 'booked'
group by key
