-- `match = "sum"`: a key is plain if it has one successful attempt, and bookings of which none can be a copy or a
-- version of another.

-- One row per key that is not. Equal hashes only make a key irregular.
create temp table irregular_keys as
with summed as (
    select
        key,
        count(*) as events,
        count(*) filter (side = 'sent') as attempts,
        bit_or(case when outcome in ('ok', 'accepted') then 1 when outcome = 'booked' then 2 else 4 end) as outcomes,
        count(document) filter (side = 'booked') as documents,
        count(distinct case when side = 'sent' then null when document is null then hash(instant) else hash(document) end)
            as distinct_pieces,
        min(portion) filter (side = 'booked') = max(portion) filter (side = 'booked') as read_together,
        bool_and(value is not null and part is null and field_cells is null)
        and min(type) filter (side = 'booked') is not distinct from max(type) filter (side = 'booked') as are_plain
    from events
    where key is not null
    group by key
)

select key
from summed
where not (
    $short_way and attempts = 1 and outcomes = 3 and (
        events = 2
        or (are_plain and documents = 0 and read_together)
        or (are_plain and documents in (0, events - 1) and distinct_pieces = events - 1)
    )
);

-- One row per plain key: its pieces added up, as net_bookings.sql would.
create temp view plain_bookings as
select
    key,
    max(instant) as instant,
    max(vagueness) as vagueness,
    sum(value) as value,
    bool_and(has_value) as has_value,
    case when min(currency) <> max(currency) then 'mixed' else min(currency) end as currency,
    min(type) as type,
    min(field_values) as field_values
from events
where side = 'booked'
group by key;
