-- One row per attempt that counts on a wanted day. Rows of one key and time are one attempt.

select
    key, day, instant, bool_or(portion <> 0) as is_update, bool_or(code = 429) as limited,
    min(type) as type, min(currency) as currency
from key_events
where side = 'sent' and key is not null and day between $first_day and $last_day and day in (select day from days)
group by key, day, instant
