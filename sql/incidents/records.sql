-- One row per key that has a finding, or is the `one_in` so many of the others: what is known of its first attempt and
-- its first booking. Under `match = "latest"`, of its newest ones.
create temp view key_records as
with chosen as (
    select
        events.key, side, instant, outcome,
        struct_pack(
            place := case when $has_states then -instant else instant end,
            instant, is_date := vagueness = $whole_day, type, value, currency, source, field_cells, detail_cells,
            status := case when outcome <> 'failed' then status end
        ) as cells
    from events
    inner join event_sets on portion = event_sets.id
    left join at_fault on events.key = at_fault.key
    where
        day >= coalesce(at_fault.first_day, $first_day)
        and (at_fault.key is not null or hash(split_part(events.key, $used_on, 1)) % $one_in = 0)
)

select
    key,
    min(cells) filter (side = 'sent') as sent,
    min(cells) filter (outcome = 'booked') as booked,
    max(instant) filter (outcome = 'booked') as last_booked,
    count(*) filter (side = 'sent') > 1
    and coalesce(min(instant) filter (side = 'sent' and outcome = 'failed') <= max(instant) filter (side = 'sent'), false)
        as retried
from chosen
group by key;
