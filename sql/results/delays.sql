-- One row per day: the seconds from first attempt to first booking, where both times are exact.

with delays as (
    select day, delay, keys from matched_pairs
    union all
    select day, delay, 1 from counted_keys
),

counted as (
    select day, delay, sum(keys) as keys from delays where delay is not null group by day, delay
),

ranked as (
    select
        *,
        sum(keys) over (partition by day order by delay) as up_to,
        sum(keys) over (partition by day) as total,
        sum(case when delay < -$skew_limit then keys else 0 end) over (partition by day) as early
    from counted
)

select
    day,
    min(case when up_to * 2 >= total then delay end) as median,
    min(case when up_to * 20 >= total * 19 then delay end) as p95,
    cast(max(early) as bigint) as early,
    min(case when early > 0 and up_to * 2 >= early then delay end) as early_median
from ranked
group by day
