-- One row per handover and record of the next step that continues it; with a null `continued_by` if there is none.
-- Where keys are reused, the attempt must be near in time. It may be a day early, by its clock or as a date alone.

with sent_on as (
    select distinct handovers.step, handovers.subject, handovers.written, later.subject as continued_by
    from handovers
    inner join steps on handovers.step = steps.step
    inner join spellings on handovers.step = spellings.step and handovers.written = spellings.written
    inner join subjects as later on later.step = handovers.step + 1 and later.key = spellings.key
    where later.attempts > 0 and (
        reuse_after is null
        or (later.last_attempt >= booked_at - 90000000000 and later.first_at < booked_at + reuse_after - 90000000000)
    )
)

select handovers.*, continued_by from handovers left join sent_on using (step, subject, written)
