-- One row per event, with the use of its key in place of the key.

select own.* replace (coalesce(subject, own.key) as key)
from logged_events as own
left join key_uses as uses
    on own.key = uses.key and own.side = uses.side and instant >= since and coalesce(instant < until, true)
