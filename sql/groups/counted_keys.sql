-- One row per examined key as the daily rows count it. In a group, each message counts as booked once, with its own
-- value, on its own day. The first also carries the verdict and the difference.

with placed as (
    select
        own.key, own.day, own.first_at, own.attempts, own.value, own.currency, own.type, whole,
        row_number() over (partition by subject order by own.day <> whole.day, own.first_at, own.key) as place,
        whole.booked_value - coalesce(sum(own.value) over (partition by subject), 0) as difference
    from messages as own
    inner join members on own.key = members.key
    inner join group_verdicts as whole on subject = whole.key
),

shares as (
    select
        key, day, first_at, attempts, value as sent_value, currency as sent_currency,
        coalesce(type, whole.type) as type, whole.booked_currency, whole.last_booked, whole.has_bad_line, whole.in_gap,
        case when place = 1 or whole.verdict = 'pending' then whole.verdict else 'matched' end as verdict,
        case
            when not whole.differs then 1
            when whole.comparable then least(whole.bookings, 1)
            when place <= whole.messages - whole.bookings then 0
            when place = 1 then 1 + whole.bookings - whole.messages
            else 1
        end as bookings,
        case
            when whole.comparable and not whole.differs then value
            when whole.bookings = 0 or whole.booked_value is null then null
            when place = 1 then coalesce(value, 0) + difference
            else value
        end as booked_value
    from placed
    union all by name
    select
        key, day, first_at, attempts, type, booked_currency, last_booked, has_bad_line, in_gap, verdict, booked_value,
        case when not differs then 0 when comparable then least(bookings, 1) else bookings end as bookings
    from group_verdicts
    where messages = 0
)

select * from key_verdicts anti join members using (key)

union all by name

select *, first_at - (first_at + $hour_shift) % 3600000000 as hour from shares where day in (select day from days)
