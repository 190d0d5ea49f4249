-- Under `match = "latest"` a key counts on each day on which it was updated, and as booked if it was updated again
-- later. Its finding counts on its own day, and an update that follows that day is pending. States have no sums.

-- One row per attempt of a wanted day. Rows of one key and time are one attempt.
create temp table attempts as
select
    key, day, instant, bool_or(portion <> $resent) as is_update, bool_or(code = 429) as is_limited,
    bool_or(outcome = 'cancelled') as cancels, min(type) as type, min(currency) as currency
from events
where side = 'sent' and key is not null and day between $first_day and $last_day and day in (select day from days)
group by key, day, instant;

-- One row per key and day with an update that changed its state, and that no booking followed within the grace.
create temp table slow_updates as
with earlier as (
    select key, max(instant) filter (side = 'sent') as sent_at, max(instant) filter (side = 'booked') as booked_at
    from events
    where day < $first_day and portion <> $resent and (side = 'sent' or outcome = 'booked')
    group by key
),

timeline as (
    select
        events.key, side, day, instant, value, currency, field_values, outcome,
        greatest(instant, due) as due_at,
        vagueness = $whole_day and not coalesce(due > instant, false) as due_is_date,
        -- A booking may be logged before its update, by its clock or since it has only a date.
        instant + case when side = 'sent' then 0 when vagueness = $whole_day then $one_day - 1 else $skew + 1 end as place,
        case when side = 'sent' then hash(value, currency, field_values, outcome = 'cancelled') end as state,
        (has_value or field_values is not null) and part is null as has_content
    from events
    left join earlier on events.key = earlier.key
    where portion <> $resent and (side = 'sent' or outcome = 'booked') and (day >= $first_day or instant in (sent_at, booked_at))
),

followed as (
    select
        key, side, day, due_at, due_is_date, outcome,
        has_content and state = lead(state ignore nulls) over backwards as changes_nothing,
        coalesce(min(case when side = 'booked' then instant end) over backwards, $booked_known_until) as arrived_at
    from timeline
    window backwards as (
        partition by key order by place desc, side, value, currency, field_values, outcome, due_at, due_is_date
    )
)

select key, day, min(due_at) as due_at, bool_or(due_is_date) as due_is_date, min(arrived_at) as arrived_at
from followed
where side = 'sent' and outcome <> 'cancelled' and not coalesce(changes_nothing, false) and $is_slow
group by key, day;

insert into counted by name
with updated as (
    select
        key, day, min(instant) filter (is_update) as first_at, count(*) as attempts,
        min(type) as type, min(currency) as currency,
        -- A day that ends with its cancellation has not sent the key.
        case when max(instant) filter (cancels) = max(instant) filter (is_update) then 0 else 1 end as sent
    from attempts
    group by key, day
    having bool_or(is_update)
),

judged as (
    select
        own.*,
        case
            when own.day = verdicts.day then verdicts.verdict
            when own.day = own_day then 'pending'
            else 'matched'
        end as verdict,
        coalesce(own.day < own_day or verdicts.verdict = 'matched', true) as has_arrived,
        coalesce(own.day = verdicts.day and verdicts.withheld, false) as withheld
    from updated as own
    left join verdicts on own.key = verdicts.key
)

select
    judged.day, first_at, type, currency as sent_currency, attempts, sent, verdict, withheld,
    case when has_arrived then sent else 0 end as booked,
    case when verdict = 'matched' and sent = 1 then due_at - due_at % $one_minute end as slow_from,
    due_is_date as slow_from_date, arrived_at as slow_until
from judged
left join slow_updates on judged.key = slow_updates.key and judged.day = slow_updates.day;

-- What has a verdict on a day without an update of its own.
insert into counted by name
select
    day, first_at, type, coalesce(sent_currency, booked_currency) as sent_currency, 0 as booked, verdict, withheld,
    case when keyless then verdicts.attempts else 0 end as attempts,
    case when keyless then verdicts.attempts else 0 end as sent
from verdicts
anti join (select key, day from attempts where is_update) as updates using (key, day);

insert into counted_attempts by name
select day, instant, case when is_limited then 1 else 0 end as limited from attempts;
