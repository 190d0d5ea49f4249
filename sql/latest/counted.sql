-- Under `match = "latest"` a key counts on each day on which it was updated, and as booked if it was updated again
-- later. Its finding counts on its own day, and an update that follows that day is pending. States have no sums.

-- One row per attempt of a wanted day. Rows of one key and time are one attempt.
create temp table attempts as
select
    key, day, instant, bool_or(portion <> $resent) as is_update, bool_or(code = 429) as is_limited,
    min(type) as type, min(currency) as currency
from events
where side = 'sent' and key is not null and day between $first_day and $last_day and day in (select day from days)
group by key, day, instant;

insert into counted by name
with updated as (
    select
        key, day, min(instant) filter (is_update) as first_at, count(*) as attempts,
        min(type) as type, min(currency) as currency
    from attempts
    group by key, day
    having bool_or(is_update)
)

select
    own.day, own.first_at, own.type, own.currency as sent_currency, own.attempts, 1 as sent,
    case when coalesce(own.day < own_day or verdicts.verdict = 'matched', true) then 1 else 0 end as booked,
    case
        when own.day = verdicts.day then verdicts.verdict
        when own.day = own_day then 'pending'
        else 'matched'
    end as verdict,
    coalesce(own.day = verdicts.day and verdicts.withheld, false) as withheld
from updated as own
left join verdicts on own.key = verdicts.key;

insert into counted by name
select
    day, first_at, type, coalesce(sent_currency, booked_currency) as sent_currency, attempts, attempts as sent,
    0 as booked, verdict, withheld
from verdicts
where keyless or messages = 0;

insert into counted_attempts by name
select day, instant, case when is_limited then 1 else 0 end as limited from attempts;
