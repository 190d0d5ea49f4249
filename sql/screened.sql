-- One row per key that needs a closer look, and one per group of routine keys (there, key is null).
-- A routine key has one successful attempt, one booking, and no difference: verdicts.sql would call it matched.
-- Most keys are routine, and this single pass is all that they cost.

with per_key as (
    select
        key,
        count(*) as events,
        max(vagueness) as vagueness,
        min(case when side = 'sent' then day end) as day,
        min(case when outcome in ('ok', 'accepted') then instant end) as sent_at,
        min(case when outcome = 'booked' then instant end) as booked_at,
        min(case when side = 'sent' then value end) as sent_value,
        min(case when side = 'booked' then value end) as booked_value,
        min(case when side = 'sent' then currency end) as sent_currency,
        min(case when side = 'booked' then currency end) as booked_currency,
        min(case when side = 'sent' then type end) as sent_type,
        min(case when side = 'booked' then type end) as booked_type
    from events
    where key is not null
    group by key
),

marked as (
    select
        *,
        $screening
        and events = 2
        and sent_at is not null
        and booked_at is not null
        and (sent_value is not distinct from booked_value or not $compare_values)
        and coalesce(sent_currency = booked_currency, true)
        and key not in (select key from held) as routine
    from per_key
)

select
    case when not routine then key end as key,
    day,
    sent_at - (sent_at + $hour_shift) % 3600000000 as hour,
    coalesce(sent_type, booked_type) as type,
    sent_currency,
    booked_currency,
    case when vagueness = 0 then cast(floor((booked_at - sent_at) / 1e6) as bigint) end as delay,
    count(*) as keys,
    max(events) as events,
    max(booked_at) as last_booked,
    sum(sent_value) as sent_value,
    sum(booked_value) as booked_value
from marked
group by 1, 2, 3, 4, 5, 6, 7
