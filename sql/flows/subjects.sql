-- One row per key of a step, or per use of a reused key. It counts on the same day as its verdict.

with logged as (
    select
        key,
        coalesce(min(day) filter (side = 'sent'), min(day) filter (outcome = 'booked'), min(day)) as counts_on,
        min(day) as first_day,
        max(day) as last_day,
        coalesce(min(instant) filter (side = 'sent'), min(instant)) as first_at,
        max(instant) filter (side = 'sent') as last_attempt,
        count(distinct (instant, status)) filter (side = 'sent') as attempts,
        min(type) as type
    from events
    group by key
),

booked as (
    select
        key,
        count(*) filter (part is null) + least(count(part), 1) as bookings,
        case when min(currency) is not distinct from max(currency) then sum(value) end as booked_value,
        case when min(currency) <> max(currency) then 'mixed' else min(currency) end as booked_currency,
        min(struct_pack(instant, file_id := event_sets.file_id, line)) as place
    from standing_rows
    inner join event_sets on portion = event_sets.id
    group by key
)

select
    key as subject, split_part(key, chr(64977), 1) as key, counts_on as day, first_day, last_day, first_at,
    last_attempt, attempts, type, coalesce(bookings, 0) as bookings, booked_value, booked_currency, place.file_id,
    place.line
from logged
left join booked using (key)
