-- One row per subject that was sent repeatedly and stood booked twice at some time, whatever was reversed later.
create temp table disproofs as
with sent as (
    select
        coalesce(subject, messages.key) as key,
        count(*) as messages,
        sum(value) as total,
        min(case when attempts > 1 then abs(value) end) as repeated_value,
        bool_or(subject is not null) as is_group,
        min(case when cancelled_at is not null then first_at else 0 end) as since
    from messages
    left join members on messages.key = members.key
    group by coalesce(subject, messages.key)
    having max(attempts) > 1
),

versions as (
    select
        sent.*, instant, value, outcome, document, counts_as,
        row_number() over (partition by documents.key, document, outcome order by instant, content) as version,
        max(case when counts_as = 'booked' then 1 else 0 end) over (partition by documents.key, document) as stands
    from documents
    left join members on documents.key = members.key
    inner join sent on coalesce(members.subject, documents.key) = sent.key
    where instant >= since
),

entries as (
    select
        *,
        case when outcome = 'booked' then 1 else -1 end as step,
        case
            when outcome <> 'booked' then -coalesce(nullif(abs(value), 0), repeated_value)
            when total < 0 then -value
            else value
        end as amount
    from versions
    where counts_as in ('booked', 'reversal')
        or (document is not null and counts_as = 'cancelled')
        or (document is not null and outcome = 'booked' and version = 1 and stands = 0)
),

running as (
    select *, sum(step) over so_far as bookings, sum(amount) over so_far as booked_value
    from entries
    window so_far as (partition by key order by instant, step desc)
)

select key, max(instant) as booked_at
from running
where step = 1 and bookings > 1 and case
    -- Pieces add up, so only the sum can tell: it is nearer to twice the repeated message than to once.
    when ($adds_up or is_group) and repeated_value > 0 then (booked_value - abs(total)) * 2 > repeated_value
    else not $adds_up and bookings > messages
end
group by key
union
select key, last_booked from verdicts where pruned_booking_stands and attempts > 0 and bookings > 0;
