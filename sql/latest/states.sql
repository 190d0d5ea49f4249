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
)

select newest.* exclude (age), 'present' as role
from newest
anti join versions on newest.key = versions.key and newest.content = versions.content and versions.age > 1
anti join records as later
    on newest.key = later.key and later.side = 'booked' and later.outcome <> 'booked' and case
        when later.outcome in ('cancelled', 'reversal')
            then later.instant >= newest.instant and (
                (later.part is not null and starts_with(later.document, chr(30)))
                or coalesce(later.document = newest.document, true)
            )
        else later.instant > newest.instant and later.document = newest.document
    end
where newest.age = 1;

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

-- One row per state of the sender and state of the receiver. The first of a key's is that of the two newest.
create temp table state_pairs as
with pairs as (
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
    from sent_states as sent
    inner join booked_states as booked on sent.key = booked.key and sent.role = booked.role
)

select *, concat(key, $and, cast(place as varchar)) as pair from pairs;

-- Two rows per pair, whose name stands in for the key.
create temp view compared_sides as
select pair as key, 'sent' as side, sent_cells as field_cells, sent_values as field_values, sent_lines as lines_values
from state_pairs
union all
select pair, 'booked', booked_cells, booked_values, booked_lines from state_pairs;
