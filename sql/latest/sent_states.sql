-- One row per state that the sender had within the grace. Nothing says which of two at one time is newer, so both are.

with updates as (
    select
        records.*,
        max(instant) filter (instant <= due_at) over (partition by key) as since,
        max(instant) over (partition by key) as until
    from records
    inner join key_times using (key)
    where side = 'sent'
)

select *, instant = until as is_newest
from updates
where since is null or instant >= since
