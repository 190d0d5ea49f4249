-- In a group, each message counts as booked once, with its own value, on its own day. The first also carries the
-- verdict and the difference.

insert into counted by name
with placed as (
    select
        own.day, own.first_at, own.attempts, own.value, own.currency, coalesce(own.type, whole.type) as type,
        whole.verdict, whole.withheld, whole.differs, whole.comparable, whole.messages, whole.bookings,
        whole.booked_value, whole.booked_currency, whole.last_booked, whole.tolerated, whole.has_arrived,
        whole.arrived_at, own.due_at, own.due_is_date,
        row_number() over (partition by subject order by own.day <> whole.day, own.first_at, own.key) as place,
        whole.booked_value - coalesce(sum(own.value) over (partition by subject), 0) as difference
    from messages as own
    inner join members on own.key = members.key
    inner join verdicts as whole on subject = whole.key
    where not own.cancelled
)

select
    day, first_at, type, currency as sent_currency, booked_currency, withheld, 1 as sent, attempts,
    value as sent_value, last_booked,
    case when place = 1 or verdict = 'pending' then verdict else 'matched' end as verdict,
    case
        when not differs then 1
        when comparable then least(bookings, 1)
        when place <= messages - bookings then 0
        when place = 1 then 1 + bookings - messages
        else 1
    end as booked,
    case
        when placed.booked_value is null or (differs and bookings = 0) then null
        when place = 1 then coalesce(value, 0) + difference
        else value
    end as booked_value,
    case when place = 1 then tolerated end as tolerated,
    case when has_arrived and not differs and $is_slow then due_at - due_at % $one_minute end as slow_from,
    due_is_date as slow_from_date, arrived_at as slow_until
from placed;

-- A group of which nothing was sent counts as one key.
insert into counted by name
select
    day, first_at, type, booked_currency, verdict, withheld, 0 as sent, attempts, booked_value, last_booked,
    case when not differs then 0 when comparable then least(bookings, 1) else bookings end as booked
from verdicts
where is_group and messages = 0;
