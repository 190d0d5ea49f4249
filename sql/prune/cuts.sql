-- Which old events can go without changing a verdict. What is judged as one goes whole or not at all.

-- One row per subject or answer, and whether it has an event that is too new to go.
create temp table subjects as
with dated as (
    select coalesce(subject, own.key) as subject, own.key, day
    from as_logged as own
    left join key_uses as uses
        on own.key = uses.key and own.side = uses.side and instant >= since and coalesce(instant < until, true)
    where own.key is not null
    union all
    -- A member of a group may have no event of its own.
    select other, split_part(other, $used_on, 1), null from links
    union all
    select answer, answer, case when key is null then $before else day end from answers_given
)

select subject, key, coalesce(max(day) >= $before, false) as is_new from dated group by subject, key;

-- One row per subject or answer that must stay: those that are new or needed, and all that they hold.
create temp table staying as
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

select subject from held_subjects;

-- One row per key or answer of which anything goes: on each side, its events before an instant.
create temp table cuts as
with going as (
    select distinct key from subjects anti join staying using (subject)
),

staying_uses as (
    select * from key_uses semi join staying using (subject)
)

select
    key as unit,
    coalesce(min(since) filter (side = 'sent'), $forever) as sent_until,
    coalesce(min(since) filter (side = 'booked'), $forever) as booked_until
from going
left join staying_uses using (key)
-- A key that stays under its own name has no uses to cut between.
where key not in (select subject from staying anti join key_uses using (subject))
group by key;

-- One row per stored subject whose members all go.
create temp table gone as
select subject
from stored
group by subject
having bool_and(
    member in (select subject from subjects anti join staying using (subject))
    or key in (select unit from cuts where least(sent_until, booked_until) = $forever)
);
