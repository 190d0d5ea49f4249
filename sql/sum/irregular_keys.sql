-- As prepare/irregular_keys.sql, but a key may have several bookings if none can be a copy or a version of another.
-- Equal hashes only send a key the long way.

with counted as (
    select
        key,
        count(*) as events,
        count(*) filter (side = 'sent') as attempts,
        bit_or(case when outcome in ('ok', 'accepted') then 1 when outcome = 'booked' then 2 else 4 end) as outcomes,
        count(document) filter (side = 'booked') as documents,
        count(distinct case when document is null then hash(instant) else hash(document) end) filter (side = 'booked')
            as distinct_pieces,
        min(portion) filter (side = 'booked') = max(portion) filter (side = 'booked') as read_together,
        bool_and(value is not null and part is null and field_cells is null)
        and min(type) filter (side = 'booked') is not distinct from max(type) filter (side = 'booked') as are_plain
    from events
    where key is not null
    group by key
),

sorted as (
    select
        key, events,
        attempts = 1 and outcomes = 3 and (
            events = 2
            or (are_plain and documents = 0 and read_together)
            or (are_plain and documents in (0, events - 1) and distinct_pieces = events - 1)
        ) as is_regular
    from counted
)

select key, events from sorted where not (is_regular and $short_way)

union all

select key, 2 from given_verdicts

union all

select key, 2 from members
