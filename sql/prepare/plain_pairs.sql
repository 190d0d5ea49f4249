-- The keys with one successful attempt and one booking. Most are such, and cost no more than this join.
-- One row per group of those that agree, which are matched; and one per key that does not, named in differing_key.
-- The rule for "matched" is match/verdicts.sql. With `short_way` off every key goes there, with the same result.

with pairs as (
    select
        sent.key,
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
        booked.value as booked_value,
        $compare_values and sent.has_value and booked.has_value as comparable,
        $compare_fields and sent.field_values <> booked.field_values as fields_differ
    from (select * from events anti join irregular_keys on events.key = irregular_keys.key where side = 'sent') as sent
    inner join plain_bookings as booked on sent.key = booked.key
),

compared as (
    select *, case when {values_differ} or fields_differ then key end as differing_key from pairs
)

select
    differing_key, day, hour, type, sent_currency, booked_currency, delay,
    count(*) as keys,
    max(booked_at) as last_booked,
    sum(sent_value) as sent_value,
    sum(booked_value) as booked_value
from compared
group by differing_key, day, hour, type, sent_currency, booked_currency, delay
