-- One row per event that bears on an irregular key's verdict: its updates from the due one on, and the receiver's rows
-- from the newest booking on. Older ones are superseded, however many there are, but for those of covered_pairs.sql.

with chosen as (
    select
        own.*,
        -- A record's first line may be older than its last.
        instant + case when part is null then 0 else 86400000000 end as reach,
        case
            when side = 'sent' and covered_at is null then due_at
            when side = 'sent' then least(coalesce(due_at, 0), coalesce(due_when_covered, 0))
            when outcome = 'booked' then coalesce(covered_at, booked_at)
            else coalesce(booked_at, last_logged)
        end as since,
        sent_at is null and instant = first_logged as is_first_stray
    from key_events as own
    inner join key_times using (key)
    where portion <> 0
)

-- Without an `id`, the lines of one time are a record.
select * exclude (reach, since, is_first_stray) replace (
    coalesce(document, case when part is not null then concat(chr(30), instant) end) as document
)
from chosen
where since is null or reach >= since or is_first_stray

union all

select * from key_events where key is null
