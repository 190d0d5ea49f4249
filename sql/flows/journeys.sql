-- Ties the steps together. `subjects`, `carried` and `handovers` are those of step.sql, for every step.

-- One row per handover and record of the next step that continues it; with a null `continued_by` if there is none.
-- Where keys are reused, the attempt must be near in time. It may be a day early, by its clock or as a date alone.
create temp table links as
with sent_on as (
    select distinct handovers.step, handovers.subject, handovers.written, later.subject as continued_by
    from handovers
    inner join steps on handovers.step = steps.step
    inner join spellings on handovers.step = spellings.step and handovers.written = spellings.written
    inner join subjects as later on later.step = handovers.step + 1 and later.key = spellings.key
    where later.attempts > 0 and (
        reuse_after is null
        or (later.last_attempt >= booked_at - $longest_day and later.first_at < booked_at + reuse_after - $longest_day)
    )
)

select handovers.*, continued_by from handovers left join sent_on using (step, subject, written);

-- One row per record that a step has booked and the next has not sent, with the first state that fits.
-- One that its sender has cancelled is not to go on.
create temp table resting as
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
                where unreadable.step = links.step and unreadable.key = split_part(links.subject, $used_on, 1)
            ) then 'withheld'
            else 'stuck'
        end as state
    from links
    inner join steps using (step)
    where continued_by is null and not cancelled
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

select subjects.*, state, written from per_record inner join subjects using (step, subject);

-- One row per record of a wanted day, at whichever step, and record that it has become, itself included.
create temp table journeys as
with recursive onward as (
    select step, subject, continued_by from links
    union all
    select links.step, carried.subject, continued_by
    from links
    inner join carried on links.step = carried.step and links.subject = holder
),

reached as (
    -- A paired booking enters with the key that it was sent under.
    select
        step as first_step, subject as origin, day as entered, step = 0 and not is_stray as enters,
        cancelled as withdrawn, step, subject
    from subjects
    where day in (select day from days)
    union
    select first_step, origin, entered, enters, withdrawn, reached.step + 1, continued_by
    from reached
    inner join onward on reached.step = onward.step and reached.subject = onward.subject
    where continued_by is not null
),

states as (
    select step, subject, state from resting
    union
    select resting.step, carried.subject, state
    from resting
    inner join carried on resting.step = carried.step and resting.subject = holder
)

select reached.*, key, first_day, last_day, attempts, bookings, state
from reached
inner join subjects using (step, subject)
left join states using (step, subject);
