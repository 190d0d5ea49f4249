-- One row per day, message type, pair of currencies and verdict. The daily row and the bridge are sums of these.

with keys as (
    select
        day, type, sent_currency, booked_currency, 'matched' as verdict, false as withheld,
        keys, keys as sent, keys as attempts, keys as booked, sent_value, booked_value, last_booked
    from matched_pairs
    union all
    select
        day, type, sent_currency, booked_currency, verdict, has_bad_line or in_gap,
        1, case when attempts > 0 then 1 else 0 end, attempts, bookings, sent_value, booked_value, last_booked
    from counted_keys
    union all
    select day, type, currency, null, 'missing', false, 1, 1, 1, 0, value, null, null from lone_attempts
)

select
    day, type, sent_currency, booked_currency, verdict, withheld,
    cast(sum(keys) as bigint) as keys,
    cast(sum(sent) as bigint) as sent,
    cast(sum(attempts) as bigint) as attempts,
    cast(sum(booked) as bigint) as booked,
    sum(sent_value) as sent_value,
    sum(booked_value) as booked_value,
    max(last_booked) as last_booked
from keys
group by day, type, sent_currency, booked_currency, verdict, withheld
