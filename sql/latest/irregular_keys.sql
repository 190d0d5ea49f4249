-- One row per key that must go through every rule. The others are matched, and cost no more than this: the newest rows
-- of both sides plainly agree. With `short_way` off every key is here, with the same result.

with newest as materialized (
    select key, side, instant, outcome, value, has_value, currency, field_values, part is not null as in_parts
    from key_events
    inner join heads using (key)
    where case when side = 'sent' then instant = sent_at and portion <> 0 else instant >= booked_at end
),

pairs as (
    select
        key,
        sent.value as sent_value,
        booked.value as booked_value,
        sent.currency as sent_currency,
        booked.currency as booked_currency,
        $compare_values and sent.has_value and booked.has_value as comparable,
        booked.outcome = 'booked' and not sent.in_parts and not booked.in_parts
        and sent.field_values is not distinct from booked.field_values as alike,
        sent.field_values is not null or booked.instant >= sent.instant as vouched_for
    from (select * from newest where side = 'sent') as sent
    inner join (select * from newest where side = 'booked') as booked using (key)
)

select key from pairs where not alike or not (comparable or vouched_for) or {values_differ}

union

select key from heads where sent_at is null or booked_at is null or not $short_way

union

select key from given_verdicts
