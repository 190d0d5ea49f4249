-- As lookups/in_transit.sql: the keys whose newest state at the end was sent after $since, and had not arrived.
-- `booked_at` is the key's next booking.

select
    behind.key, sent_at, min(later.instant) as booked_at, behind.value, behind.currency,
    null as booked_value, null as subject
from behind
left join (select key, instant from archive where outcome = 'booked') as later on behind.key = later.key and instant > mark
where sent_at > $since
group by behind.key, sent_at, behind.value, behind.currency
order by sent_at desc, behind.key
