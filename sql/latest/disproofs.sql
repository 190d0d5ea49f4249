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

-- Of several states of one time, the last lasts.
spans as (
    select key, value, instant as since, lead(instant) over (partition by key order by instant, value) as until
    from compared
    where not is_repeat
),

timeline as (
    select key, instant, value, field_values, case when is_repeat then 'repeat' else 'state' end as kind from compared
    union all
    select key, instant, value, field_values, 'booking'
    from events
    where outcome = 'booked' and key in (select key from compared where is_repeat)
),

placed as (
    select *, max(case when kind = 'state' then instant end) over (partition by key order by instant) as since
    from timeline
),

repeated as (
    select spans.key, spans.value, spans.since, min(instant) as repeated_at
    from spans
    inner join placed on spans.key = placed.key and spans.since = placed.since
    where kind = 'repeat' and coalesce(spans.since < until, true)
    group by spans.key, spans.value, spans.since
)

select repeated.key, max(instant) as booked_at
from repeated
inner join placed on repeated.key = placed.key and repeated.since = placed.since
where kind = 'booking' and coalesce(not $compare_values or repeated.value = placed.value, true)
group by repeated.key, repeated.since, repeated_at, placed.value, field_values
having min(instant) < max(instant) and max(instant) >= repeated_at;
