-- As results/totals.sql. States do not add up, so there are no sums of values.

select
    day, type, currency as sent_currency, verdict, withheld,
    cast(sum(keys) as bigint) as keys,
    cast(sum(sent) as bigint) as sent,
    cast(sum(attempts) as bigint) as attempts,
    cast(sum(booked) as bigint) as booked
from counted_keys
group by day, type, currency, verdict, withheld
