-- A key that stands alone counts once, on its message's day, and so do all its attempts.

insert into counted by name
select
    day, first_at, type, sent_currency, booked_currency, verdict, withheld, messages as sent, attempts,
    bookings as booked, sent_value, booked_value, last_booked, delay
from verdicts
where not is_group;

insert into counted by name
select
    day, hour as first_at, type, sent_currency, booked_currency, 'matched' as verdict, keys, keys as sent,
    keys as attempts, keys as booked, sent_value, booked_value, last_booked, delay
from plain_pairs
where differing_key is null;

insert into counted_attempts by name
select messages.day, instant, 1 as attempts, case when records.code = 429 then 1 else 0 end as limited
from records
inner join messages on records.key = messages.key
where side = 'sent'
union all
select day, hour, keys, 0 from plain_pairs where differing_key is null;
