-- Under `match = "latest"`, in place of period.sql. One row per state that was its key's newest at either end of the
-- period. `booked_at` is the key's next booking, if the key has caught up by now.
create temp table period as
with ends as (
    select
        key, sent_at,
        min(value) as value,
        min(currency) as currency,
        bool_or(arrived and mark < $first) as booked_at_start,
        bool_or(arrived and mark = $until) as booked_at_end,
        max(mark) < $until as is_older
    from newest_states
    where mark <= $until and day >= $start
    group by key, sent_at
),

caught_up as (
    select key, min(instant) as booked_at
    from archive
    where outcome = 'booked' and instant > $until and key in (select key from newest_states where mark > $until and arrived)
    group by key
)

select
    key, null::varchar as subject, sent_at, value, currency, null::varchar as subject_then,
    null::decimal(38, 8) as booked_value, booked_at, booked_at_start,
    case when is_older then booked_at_start else booked_at_end end as booked_at_end,
    is_older as replaced
from ends
left join caught_up using (key);
