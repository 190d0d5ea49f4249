-- One row per mark in time and event that bears on its key's state at that mark. Each mark gets keys of its own, so that
-- all are judged at once. Only keys with an event after `since` are here.
create temp table chosen_events as
with recent as (
    select * from archive where portion <> $resent and key in (select key from archive where instant > $since)
),

heads_at_marks as (
    select
        key, mark,
        max(instant) filter (side = 'sent') as sent_at,
        max(instant) filter (outcome = 'booked') as booked_at
    from recent
    inner join marks on instant <= mark
    group by key, mark
    having sent_at is not null
)

select recent.* replace (concat(mark, $used_on, key) as key)
from recent
inner join heads_at_marks using (key)
where
    instant <= mark
    and instant + case when part is null then 0 else $one_day end
    >= case when side = 'sent' then sent_at when booked_at is not null then least(booked_at, sent_at - $skew) end;
