-- One row per key that the receiver has logged, in whatever state.

with logged as (
    select
        *,
        row_number() over (
            partition by key order by case when outcome = 'booked' then 1 else 2 end, instant, content, file_id, copy
        ) as position,
        row_number() over (
            partition by key order by
                case when counts_as = 'superseded' then 2 else 1 end, instant desc, progress desc, content, file_id, copy
        ) as recency
    from documents
),

history as (
    select
        key,
        bool_or(keyless) as keyless,
        min(day) as first_day,
        max(day) as last_day,
        min(case when position = 1 then day end) as day,
        min(case when position = 1 then instant end) as first_at,
        min(case when position = 1 then vagueness end) as vagueness,
        min(case when position = 1 then file_id end) as file_id,
        min(case when position = 1 then line end) as line,
        min(case when position = 1 then currency end) as currency,
        coalesce(min(case when position = 1 then type end), min(type)) as type,
        bool_or(counts_as in ('cancelled', 'reversal')) as undone,
        case when not bool_or(outcome = 'booked') then sum(case when counts_as = 'reversal' then value end) end
            as lone_reversals,
        min(case when outcome = 'failed' then instant end) as first_failure,
        max(case when outcome = 'failed' then instant end) as last_failure,
        min(case when recency = 1 then outcome end) as outcome,
        min(case when recency = 1 then status end) as status,
        min(case when recency = 1 then error end) as error
    from logged
    group by key
),

booked as (
    select
        key,
        count(*) as bookings,
        sum(value) as value,
        bool_or(has_value) as has_value,
        case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency,
        min(case when vagueness = 0 then instant end) as first_booked,
        max(instant) as last_booked
    from bookings
    group by key
)

select
    history.*,
    booked.bookings,
    booked.value,
    booked.has_value,
    booked.currency as booked_currency,
    booked.first_booked,
    booked.last_booked
from history
left join booked on history.key = booked.key
