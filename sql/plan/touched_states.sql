-- As touched_days.sql, under `match = "latest"`. A key counts as booked on every day before its due update, whatever
-- happens later. So besides the days of the changed events, only the days from that update on are touched.
-- The parameters are the last run's. Time alone changes the keys of the unsettled days.
create temp table touched_days as
with changes as (
    select distinct key, day from changed
),

own as (
    select
        key, day, side, greatest(instant, due) as due_at, day as due_day,
        vagueness = $whole_day and not coalesce(due > instant, false) as due_is_date
    from archive
    where portion <> $resent and key in (
        select key from changes
        union
        select key from archive where day in (select day from unsettled_days)
    )
),

key_days as (
    select key, day, bool_or(side = 'sent') as is_updated, bool_or(side = 'sent' and $past_grace) as was_due
    from own
    group by key, day
),

anchors as (
    select key, max(day) filter (was_due) as due_day, min(day) as first_day
    from key_days
    anti join changes using (key, day)
    group by key
)

select day from changes where day is not null
union
select day
from key_days
inner join anchors using (key)
-- A key that was never sent counts on its first day.
where case when due_day is null then is_updated or day = first_day else is_updated and day >= due_day end
union
-- A change may also decide whether the updates around it were booked late.
select day
from key_days
where is_updated and day >= (select min(day) from reached_days) and key in (select key from changes)
union
select day from archive where key is null and document in (select document from changed where key is null);
