-- A busy key's newest booking may always be beyond the sent export. So one row per newest booking that is not, and
-- state that the sender has had since a grace before it.

with placed as (
    select
        records.*,
        max(instant) filter (side = 'sent' and instant <= due_when_covered) over (partition by key) as since,
        max(instant) filter (outcome = 'booked' and instant <= covered_at) over (partition by key) as until
    from records
    inner join key_times using (key)
    where covered_at is not null
)

select key, sent, booked
from (select *, false as is_newest from placed where side = 'sent' and coalesce(instant >= since, true)) as sent
inner join (select * exclude (since, until) from placed where outcome = 'booked' and instant = until) as booked using (key)
