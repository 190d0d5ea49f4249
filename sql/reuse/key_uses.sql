-- With `key_reuse_after`: one row per key, side and span of time in which its events belong to one subject.
-- A subject is named by its key and the day of its first attempt, which no other use of the key can change.

with recursive attempts as (
    -- Recon's own repeats begin no message.
    select key, instant from logged_events where side = 'sent' and key is not null and portion <> 0
),

first_attempts as (
    select key, min(instant) as begins from attempts group by key
    union all
    select attempts.key, min(instant)
    from attempts
    inner join first_attempts on attempts.key = first_attempts.key and instant >= begins + $key_reuse_after
    group by attempts.key
),

spans as (
    select key, begins, lead(begins) over (partition by key order by begins) as ends from first_attempts
),

named as (
    select
        *,
        -- A message that had a finding before the setting was made keeps its id.
        case
            when exists (
                select 1 from found_before_reuse as found
                where found.key = spans.key and first_at >= begins and coalesce(first_at < ends, true)
            ) then key
            else key || chr(64977) || (begins // 86400000000)
        end as subject
    from spans
)

select key, subject, 'sent' as side, begins as since, ends as until from named

union all

-- A booking may be up to a day early, by its clock or since it has only a date. The longest day has 25 hours.
select key, subject, 'booked', begins - 90000000000, ends - 90000000000 from named

union all

select key, key || chr(64977), 'booked', 0, min(begins) - 90000000000 from named group by key
