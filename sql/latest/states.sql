-- `match = "latest"`: which states of the two sides are held against each other.

-- One row per state that the sender had within the grace. Where nothing says which of two is newer, both are newest.
-- States are held against those of the same `role`.
create temp table sent_states as
with updates as (
    select
        states.*,
        coalesce(instant <= due_at, false) as is_due,
        max(case when instant <= due_at then instant end) over (partition by states.key) as since,
        max(instant) over (partition by states.key) as until
    from states
    inner join key_times on states.key = key_times.key
    where side = 'sent'
)

select * exclude (since, until), instant = until and not overtaken as is_newest, 'present' as role
from updates
where (since is null or instant >= since) and not (overtaken and is_due);

-- One row per newest booking of a key, unless the receiver has taken it back: by a reversal or cancellation that names
-- no other document, or by a later version of the same document.
create temp table booked_states as
with newest as (
    select *, rank() over (partition by key order by instant desc) as age
    from states
    where outcome = 'booked' and not overtaken
),

-- As in keys/documents.sql: of a document's versions of one time, the one that a later run brought stands.
versions as (
    select key, content, rank() over (partition by key, document, instant order by max(run) desc) as age
    from records
    where side = 'booked' and document is not null and part is null
    group by key, document, instant, content
),

setbacks as (
    select
        key, document, instant,
        outcome in ('cancelled', 'reversal') as undoes,
        document is null or (part is not null and starts_with(document, chr(30))) as names_none
    from records
    where side = 'booked' and outcome <> 'booked'
),

of_key as (
    select key, max(instant) as any_undone_at, max(instant) filter (names_none) as all_undone_at
    from setbacks
    where undoes
    group by key
),

of_document as (
    select key, document, max(instant) filter (undoes) as undone_at, max(instant) as replaced_at
    from setbacks
    group by key, document
)

select newest.* exclude (age), 'present' as role
from newest
left join of_key on newest.key = of_key.key
left join of_document on newest.key = of_document.key and newest.document = of_document.document
anti join versions on newest.key = versions.key and newest.content = versions.content and versions.age > 1
where newest.age = 1 and not coalesce(
    case when newest.document is null then any_undone_at else all_undone_at end >= newest.instant
    or undone_at >= newest.instant
    or replaced_at > newest.instant,
    false
);

-- A busy key's newest booking may always be beyond the sent export. So the newest one that is not is held against
-- each state that the sender has had since a grace before it. Those states are `earlier`.
create temp table around_covered as
select
    states.*,
    max(case when side = 'sent' and instant <= due_when_covered then instant end) over own as since,
    max(case when outcome = 'booked' and instant <= covered_at then instant end) over own as until
from states
inner join key_times on states.key = key_times.key
where covered_at is not null
window own as (partition by states.key);

insert into sent_states by name
select * exclude (since, until), false as is_newest, 'earlier' as role
from around_covered
where side = 'sent' and coalesce(instant >= since, true);

insert into booked_states by name
select * exclude (since, until), 'earlier' as role from around_covered where outcome = 'booked' and instant = until;

-- Of several newest states, each must have arrived. So they are also held against every booking since. Those are `tied`.
create temp table tied_states as
select * exclude (is_newest, role)
from sent_states
where is_newest and key in (select key from sent_states where is_newest group by key having count(*) > 1);

insert into sent_states by name
select *, false as is_newest, 'tied' as role from tied_states;

insert into booked_states by name
select states.*, 'tied' as role
from states
inner join key_times on states.key = key_times.key
where outcome = 'booked' and instant >= least(booked_at, sent_at - $skew) and states.key in (select key from tied_states);

-- One row per state, numbered within its key, role and side. In a crowd, there are too many to hold each against each.
create temp table numbered_states as
with both_sides as (
    select
        key, role, side, instant, day, vagueness, value, has_value, currency, field_cells, field_values, lines_values,
        content, source, file_id, copy, cancels, is_newest, is_due
    from sent_states
    union all
    select
        key, role, side, instant, day, vagueness, value, has_value, currency, field_cells, field_values, lines_values,
        content, source, file_id, copy, cancels, false, false
    from booked_states
)

select
    *,
    row_number() over (partition by key, role, side order by content desc, source, file_id, copy) as nth,
    least(
        sum(case when side = 'sent' then 1 else 0 end) over (partition by key, role),
        sum(case when side = 'booked' then 1 else 0 end) over (partition by key, role)
    ) > $crowd as in_crowd
from both_sides;

-- One row per sent state of a crowd and booked state that it is held against: its neighbours in the order of values and
-- in that of fields. Fewer pairs can only agree less, provided that what can be compared is. So it also meets the first
-- booked state of each set of columns.
create temp table crowd_pairs as
with lined_up as (
    select
        key, role, side, nth, by_value,
        sum(case when side = 'booked' then 1 else 0 end) over (
            partition by key, role, by_value
            order by case when by_value and $compare_values then value end, field_values, value, currency, side, nth
        ) as bookings_so_far
    from numbered_states
    cross join (select true as by_value union all select false) as orders
    where in_crowd
),

sought as (
    select key, role, nth, by_value, bookings_so_far + step as neighbour
    from lined_up
    cross join (select -1 as step union all select 0 union all select 1 union all select 2) as steps
    where side = 'sent'
),

firsts as (
    select key, role, min(nth) as nth
    from numbered_states
    where in_crowd and side = 'booked'
    group by key, role, has_value, regexp_replace(field_cells, concat(chr(30), '[^', chr(31), ']*'), '', 'g')
)

select sought.key, sought.role, sought.nth as sent_nth, booked.nth as booked_nth
from sought
inner join lined_up as booked
    on sought.key = booked.key and sought.role = booked.role and sought.by_value = booked.by_value
    and sought.neighbour = booked.bookings_so_far
where booked.side = 'booked'
union
select sent.key, sent.role, sent.nth, firsts.nth
from numbered_states as sent
inner join firsts on sent.key = firsts.key and sent.role = firsts.role
where sent.side = 'sent';

-- One row per state of the sender and state of the receiver. The first of a key's is that of the two newest.
create temp table state_pairs as
with chosen as (
    select sent.key, sent.role, sent.nth as sent_nth, booked.nth as booked_nth
    from numbered_states as sent
    inner join numbered_states as booked on sent.key = booked.key and sent.role = booked.role
    where sent.side = 'sent' and booked.side = 'booked' and not sent.in_crowd and not booked.in_crowd
    union all
    select key, role, sent_nth, booked_nth from crowd_pairs
),

-- Joined by one name, so that no engine joins the two sides by their key first.
named as (
    select *, concat(key, $and, role, side, cast(nth as varchar)) as name from numbered_states
),

pairs as (
    select
        sent.key, sent.role, sent.is_newest, sent.is_due, sent.cancels, sent.content as sent_content,
        row_number() over (
            partition by sent.key
            order by sent.role <> 'present', sent.instant desc, sent.is_newest desc, sent.content desc, booked.content desc
        ) as place,
        sent.instant as sent_at,
        booked.instant >= sent.instant or (booked.vagueness = $whole_day and booked.day >= sent.day) as follows,
        sent.value as sent_value,
        booked.value as booked_value,
        sent.currency as sent_currency,
        booked.currency as booked_currency,
        $compare_values and sent.has_value and booked.has_value as comparable,
        sent.field_cells as sent_cells, sent.field_values as sent_values, sent.lines_values as sent_lines,
        booked.field_cells as booked_cells, booked.field_values as booked_values, booked.lines_values as booked_lines
    from chosen
    inner join named as sent on concat(chosen.key, $and, chosen.role, 'sent', cast(sent_nth as varchar)) = sent.name
    inner join named as booked on concat(chosen.key, $and, chosen.role, 'booked', cast(booked_nth as varchar)) = booked.name
)

select *, concat(key, $and, cast(place as varchar)) as pair from pairs;

-- Two rows per pair, whose name stands in for the key.
create temp view compared_sides as
select pair as key, 'sent' as side, sent_cells as field_cells, sent_values as field_values, sent_lines as lines_values
from state_pairs
union all
select pair, 'booked', booked_cells, booked_values, booked_lines from state_pairs;
