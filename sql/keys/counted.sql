-- A key that stands alone counts once, on its message's day, and so do all its attempts.

insert into counted by name
select
    day, first_at, type, sent_currency, booked_currency, verdict, withheld, messages as sent, attempts,
    bookings as booked, sent_value, booked_value, tolerated, last_booked, delay,
    case when has_arrived and $is_slow then due_at - due_at % $one_minute end as slow_from,
    due_is_date as slow_from_date, arrived_at as slow_until
from verdicts
where not is_group;

insert into counted by name
select
    day, hour as first_at, type, sent_currency, booked_currency, 'matched' as verdict, keys, keys as sent,
    keys as attempts, keys as booked, sent_value, booked_value, tolerated, last_booked, delay,
    slow_from, slow_from_date, slow_until
from plain_pairs
where differing_key is null;

-- Reversals of more than is booked under a key or group have moved money too. They count as no key.
insert into counted by name
with moved as (
    select
        coalesce(subject, documents.key) as key,
        coalesce(sum(abs(value)) filter (counts_as = 'booked'), 0) - sum(abs(value)) filter (counts_as = 'reversal')
            as remainder,
        nullif(sum(value) filter (counts_as = 'booked'), 0) as booked,
        sum(value) filter (counts_as = 'reversal') as reversed,
        min(currency) as currency
    from documents
    left join members on documents.key = members.key
    where counts_as in ('booked', 'reversal')
    group by 1
),

signed as (
    select
        day, first_at, type, verdict, withheld, remainder, booked_value, coalesce(booked_currency, currency) as currency,
        -- A bank writes a reversal with the sign that it has on the account. Others write it with either.
        coalesce(booked, case when $is_statement then -reversed end, sent_value, 0) < 0 as is_negative
    from moved
    inner join verdicts using (key)
),

unshown as (
    select *, remainder - coalesce(case when is_negative then -booked_value else booked_value end, 0) as excess
    from signed
)

select
    day, first_at, type, currency as booked_currency, withheld, 0 as keys, 0 as sent, 0 as attempts, 0 as booked,
    case when verdict = 'matched' then 'reversed' else verdict end as verdict,
    case when is_negative then -excess else excess end as booked_value
from unshown
where excess < 0;

insert into counted_attempts by name
select messages.day, instant, 1 as attempts, case when records.code = 429 then 1 else 0 end as limited
from records
inner join messages on records.key = messages.key
where side = 'sent' and records.outcome <> 'cancelled'
union all
select day, hour, keys, 0 from plain_pairs where differing_key is null;
