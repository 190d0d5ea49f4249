-- One row per subject or answer that must stay: those that are new or needed, and all that they hold.

with recursive together as (
    select key as one, other from links
    union all
    select answer, subject from answers_given inner join subjects using (key)
),

holds as (
    select one as holder, other as held from together
    union all
    select other, one from together
    union all
    -- The next use tells that this one has ended.
    select subject, lead(subject) over (partition by key order by since) from key_uses where side = 'booked'
),

held_subjects as (
    select subject
    from subjects
    where is_new
        or subject in (select member from needed)
        -- What names no single use of a key needs them all.
        or key in (select key from needed where member = key or member not in (select subject from subjects))
    union
    select held from holds inner join held_subjects on holder = subject where held is not null
)

select subject from held_subjects
