-- One row per key of unbooked_at_end.sql, with its message's value.

select examined.key, sent_at, booked_at, value, currency, null as booked_value, null as subject
from examined_keys as examined
inner join messages on examined.key = messages.key
order by sent_at desc, examined.key
