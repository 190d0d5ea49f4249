-- One row per group of routine keys (there, key is null), and one per regular key whose two sides differ.
-- A routine key has one successful attempt, one booking, and no difference: verdicts.sql would call it matched.
-- Most keys are routine, and cost no more than this join.

with pairs as (
    select
        case
            when ($compare_values and sent.value is distinct from booked.value) or sent.currency <> booked.currency
                then sent.key
        end as key,
        sent.day,
        sent.instant - (sent.instant + $hour_shift) % 3600000000 as hour,
        coalesce(sent.type, booked.type) as type,
        sent.currency as sent_currency,
        booked.currency as booked_currency,
        case
            when sent.vagueness = 0 and booked.vagueness = 0
                then cast(floor((booked.instant - sent.instant) / 1e6) as bigint)
        end as delay,
        booked.instant as booked_at,
        sent.value as sent_value,
        booked.value as booked_value
    from (select * from events anti join irregular on events.key = irregular.key where side = 'sent') as sent
    inner join (select * from events where side = 'booked') as booked on sent.key = booked.key
)

select
    key, day, hour, type, sent_currency, booked_currency, delay,
    count(*) as keys,
    max(booked_at) as last_booked,
    sum(sent_value) as sent_value,
    sum(booked_value) as booked_value
from pairs
group by key, day, hour, type, sent_currency, booked_currency, delay
