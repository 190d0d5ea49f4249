-- One row per record that a step has booked and the next has not sent, with the first state that fits.

with unsent as (
    select
        links.*,
        case
            when unknown or booked_on < known_from then 'unknown'
            when booked_at >= overdue_before or (date_alone and booked_on >= overdue_before_day) then 'in_grace'
            when booked_at >= stuck_before or (date_alone and booked_on >= stuck_before_day) then 'withheld'
            when exists (
                select 1 from gaps
                where gaps.step = links.step and booked_on between gaps.first_day and gaps.last_day
                    and (date_alone or booked_at >= gaps.since)
            ) then 'withheld'
            when exists (
                select 1 from spellings
                inner join unreadable on unreadable.step = spellings.step + 1 and unreadable.key = spellings.key
                where spellings.step = links.step and spellings.written = links.written
            ) then 'withheld'
            when exists (
                select 1 from unreadable
                where unreadable.step = links.step and unreadable.key = split_part(links.subject, chr(64977), 1)
            ) then 'withheld'
            else 'stuck'
        end as state
    from links
    inner join steps using (step)
    where continued_by is null
),

per_record as (
    select
        step,
        subject,
        arg_min(state, list_position(['stuck', 'withheld', 'unknown', 'in_grace'], state)) as state,
        min(written) filter (unsent.state = 'stuck') as written
    from unsent
    group by step, subject
)

select subjects.*, state, written from per_record inner join subjects using (step, subject)
