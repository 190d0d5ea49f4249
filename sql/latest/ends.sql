-- One row per examined key or record without one: the rows at the ends of its history.

with placed as (
    select
        *,
        row_number() over (
            partition by key, side order by
                instant desc, case outcome when 'waiting' then 1 when 'failed' then 2 when 'booked' then 3 else 4 end desc,
                content desc, file_id, copy
        ) as recency,
        row_number() over (partition by key, side order by instant, content, file_id, copy) as position,
        rank() over (partition by key, side order by instant desc) as age,
        struct_pack(instant, day, vagueness, value, currency, type, outcome, status, error, file_id, line) as entry
    from records
)

select
    key,
    bool_or(keyless) as keyless,
    any_value(entry) filter (side = 'sent' and recency = 1) as sent,
    any_value(entry) filter (side = 'booked' and recency = 1) as logged,
    any_value(entry) filter (side = 'booked' and position = 1) as stray,
    count(distinct (value, currency, field_values)) filter (side = 'sent' and age = 1) > 1 as is_tied,
    max(instant) filter (outcome in ('cancelled', 'reversal')) as undone_at,
    min(day) as first_day,
    max(day) as last_day
from placed
group by key
