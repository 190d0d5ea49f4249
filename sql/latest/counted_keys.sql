-- The keys of the wanted days, added up by what they count as. One that was updated again on a later day counts as
-- booked. Its finding counts on its own day, and an update that follows that day is pending.

with updated as (
    select
        key, day, min(instant) filter (is_update) as first_at, count(*) as attempts,
        min(type) as type, min(currency) as currency
    from attempts
    group by key, day
    having bool_or(is_update)
),

counted as (
    select
        own.day, own.first_at, own.type, own.currency, own.attempts, 1 as sent,
        cast(coalesce(own.day < newest_day or verdict = 'matched', true) as int) as booked,
        case
            when own.day = verdicts.day then verdict
            when own.day = newest_day then 'pending'
            else 'matched'
        end as verdict,
        coalesce(own.day = verdicts.day and (has_bad_line or in_gap), false) as withheld
    from updated as own
    left join verdicts using (key)
    union all
    select
        day, first_at, type, coalesce(sent_currency, booked_currency), attempts, attempts, 0, verdict,
        has_bad_line or in_gap
    from verdicts
    where (keyless or sent is null) and day in (select day from days)
)

select
    day, first_at - (first_at + $hour_shift) % 3600000000 as hour, type, currency, verdict, withheld,
    count(*) as keys, sum(sent) as sent, sum(attempts) as attempts, sum(booked) as booked,
    min(first_at) as earliest, max(first_at) as latest
from counted
group by all
