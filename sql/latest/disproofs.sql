-- One row per state that was sent again after a failure, and then booked twice before the next one was sent.
create temp table disproofs as
with attempts as (
    select distinct key, instant, outcome, value, field_values, payload, portion = $resent as is_resend
    from events
    where side = 'sent' and key in (select key from events where side = 'sent' and outcome = 'failed')
),

compared as (
    select
        *,
        is_resend or coalesce(
            lag(outcome) over in_turn = 'failed' and outcome <> 'cancelled'
            and lag(value) over in_turn is not distinct from value
            and lag(field_values) over in_turn is not distinct from field_values
            and lag(payload) over in_turn is not distinct from payload,
            false
        ) as is_repeat
    from attempts
    window in_turn as (partition by key, is_resend order by instant, outcome, value, field_values, payload)
),

spans as (
    select key, value, instant as since, lead(instant) over (partition by key order by instant, value) as until
    from compared
    where not is_repeat
),

repeated as (
    select spans.key, spans.value, since, until, min(instant) as repeated_at
    from spans
    inner join compared on spans.key = compared.key and instant >= since and coalesce(instant < until, true)
    where is_repeat
    group by spans.key, spans.value, since, until
)

select repeated.key, max(instant) as booked_at
from repeated
inner join events on repeated.key = events.key and instant >= since and coalesce(instant < until, true)
where outcome = 'booked' and coalesce(not $compare_values or repeated.value = events.value, true)
group by repeated.key, since, repeated_at, events.value, field_values
having min(instant) < max(instant) and max(instant) >= repeated_at;
