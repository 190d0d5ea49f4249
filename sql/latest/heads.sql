-- One row per key: when it was last updated, and last booked. recon's own attempts (portion 0) are no updates.

select
    key,
    max(instant) filter (side = 'sent' and portion <> 0) as sent_at,
    max(day) filter (side = 'sent' and portion <> 0) as last_day,
    max(instant) filter (outcome = 'booked') as booked_at
from key_events
where key is not null
group by key
