-- One row per subject or answer, and whether it has an event that is too new to go.

with dated as (
    select coalesce(subject, own.key) as subject, own.key, day
    from as_logged as own
    left join key_uses as uses
        on own.key = uses.key and own.side = uses.side and instant >= since and coalesce(instant < until, true)
    where own.key is not null
    union all
    -- A member of a group may have no event of its own.
    select other, split_part(other, chr(64977), 1), null from links
    union all
    select answer, answer, case when key is null then $before else day end from answers_given
)

select subject, key, coalesce(max(day) >= $before, false) as is_new from dated group by subject, key
