-- With `key_reuse_after`, a key is matched under each of its uses.
-- `later_uses` says when the second and further ones begin: see recon/match/subjects.py.

-- One row per key, side and span of time in which its events belong to one use.
-- A use is named by its key and the day of its first attempt, which no other use of the key can change.
create temp table key_uses as
with beginnings as (
    -- Recon's own repeats begin no message, and nor does a cancellation.
    select key, min(instant) as begins
    from chosen_events
    where side = 'sent' and key is not null and portion <> $resent and outcome <> 'cancelled'
    group by key
    union all
    select key, begins from later_uses
),

spans as (
    select key, begins, lead(begins) over (partition by key order by begins) as ends from beginnings
),

named as (
    select
        spans.*,
        -- A message that had a finding before the setting was made keeps its id.
        case
            when found.key is not null then spans.key
            else concat(spans.key, $used_on, cast((begins - begins % $one_day) // $one_day as varchar))
        end as subject
    from spans
    left join found_before_reuse as found
        on found.key = spans.key and first_at >= begins and coalesce(first_at < ends, true)
)

select key, subject, 'sent' as side, begins as since, ends as until from named
union all
-- A booking may be up to a day early, by its clock or since it has only a date.
select key, subject, 'booked', begins - $longest_day, ends - $longest_day from named
union all
select key, concat(key, $used_on), 'booked', 0, min(begins) - $longest_day from named group by key;

-- One row per event, with the use of its key in place of the key.
create temp table events as
select coalesce(subject, own.key) as key, own.* exclude (key)
from chosen_events as own
left join key_uses as uses
    on own.key = uses.key and own.side = uses.side and instant >= since and coalesce(instant < until, true)
where instant <= $events_until;
