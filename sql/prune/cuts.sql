-- One row per key or answer of which anything goes: on each side, its events before an instant.

with going as (
    select distinct key from subjects anti join staying using (subject)
),

staying_uses as (
    select * from key_uses semi join staying using (subject)
)

select
    key as unit,
    coalesce(min(since) filter (side = 'sent'), $forever) as sent_until,
    coalesce(min(since) filter (side = 'booked'), $forever) as booked_until
from going
left join staying_uses using (key)
-- A key that stays under its own name has no uses to cut between.
where key not in (select subject from staying anti join key_uses using (subject))
group by key
