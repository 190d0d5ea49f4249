-- Most keys are plain, and their two sides are equal. They are matched, and cost no more than this join.
-- With `short_way` off every key is examined, with the same result.

insert into irregular_keys by name
select key from given union all select key from members union all select key from pruned_keys;

-- One row per set of plain keys that agree and count alike; and one per key that does not, named in `differing_key`.
create temp table plain_pairs as
with pairs as (
    select
        sent.key,
        sent.day,
        sent.instant - (sent.instant + $hour_shift) % $one_hour as hour,
        coalesce(sent.type, booked.type) as type,
        sent.currency as sent_currency,
        booked.currency as booked_currency,
        case
            when sent.vagueness = $exact_time and booked.vagueness = $exact_time
                then cast(floor((booked.instant - sent.instant) / 1e6) as bigint)
        end as delay,
        greatest(sent.instant, sent.due) as due_at,
        sent.vagueness = $whole_day and not coalesce(sent.due > sent.instant, false) as due_is_date,
        booked.instant as arrived_at,
        sent.value as sent_value,
        booked.value as booked_value,
        $compare_values and sent.has_value and booked.has_value as comparable,
        $compare_fields and sent.field_values <> booked.field_values as fields_differ
    from (select * from events anti join irregular_keys on events.key = irregular_keys.key where side = 'sent') as sent
    inner join plain_bookings as booked on sent.key = booked.key
),

compared as (
    select
        *,
        case when $values_differ or fields_differ then key end as differing_key,
        case when $is_slow then due_at - due_at % $one_minute end as slow_from,
        case when $is_slow then due_is_date end as slow_from_date,
        case when $is_slow then arrived_at - arrived_at % $one_second end as slow_until
    from pairs
)

select
    differing_key, day, hour, type, sent_currency, booked_currency, delay, slow_from, slow_from_date, slow_until,
    count(*) as keys,
    max(arrived_at) as last_booked,
    sum(sent_value) as sent_value,
    sum(booked_value) as booked_value,
    sum(case when comparable then sent_value - booked_value end) as tolerated
from compared
group by differing_key, day, hour, type, sent_currency, booked_currency, delay, slow_from, slow_from_date, slow_until;

-- Those that recon/match/sieve.py has taken out of `events` before.
insert into plain_pairs by name
select * from sifted_pairs;

insert into irregular_keys by name
select differing_key as key from plain_pairs where differing_key is not null;

-- One row per event of the other keys, and per event without a key.
create temp view examined_events as
select * from events where key in (select key from irregular_keys)
union all
select * from events where key is null;
