-- `match = "latest"`: which keys need a closer look, and which of their events.

-- One row per key: when it was last updated, and last booked. Recon's own attempts are no updates.
create temp table heads as
select
    key,
    max(instant) filter (side = 'sent' and portion <> $resent) as sent_at,
    max(day) filter (side = 'sent' and portion <> $resent) as sent_day,
    max(instant) filter (outcome = 'booked') as booked_at
from events
where key is not null
group by key;

-- One row per key whose newest rows do not plainly agree. The others are matched, and cost no more than this.
-- With `short_way` off every key is here, with the same result.
create temp table irregular_keys as
with newest as (
    select key, side, instant, outcome, value, has_value, currency, field_values, part is not null as in_parts
    from events
    inner join heads using (key)
    where case when side = 'sent' then instant = sent_at and portion <> $resent else instant >= booked_at end
),

crowded as (
    select key from newest group by key having count(*) > $crowd
),

few as (
    select * from newest anti join crowded using (key)
),

pairs as (
    select
        sent.key,
        sent.value as sent_value,
        booked.value as booked_value,
        sent.currency as sent_currency,
        booked.currency as booked_currency,
        $compare_values and sent.has_value and booked.has_value as comparable,
        booked.outcome = 'booked' and sent.outcome <> 'cancelled' and not sent.in_parts and not booked.in_parts
        and sent.field_values is not distinct from booked.field_values as alike,
        sent.field_values is not null as has_fields,
        booked.instant >= sent.instant as follows
    from few as sent
    inner join few as booked on sent.key = booked.key
    where sent.side = 'sent' and booked.side = 'booked'
)

select key from pairs where not alike or not (comparable or has_fields or follows) or $values_differ
union
select key from pairs where not (comparable or has_fields) group by key having count(*) > 1
union
select key from heads where sent_at is null or booked_at is null or not $short_way
union
select key from crowded
union
select key from given;

-- One row per irregular key, with the times that matter. `due_at` is its newest update that has outlasted its grace.
-- An update that was found lost stays due, even if the booked export is replaced by an older one.
-- `covered_at` is the newest booking that the sent export covers, if a later one is beyond it.
create temp table key_times as
with own as (
    select
        key, side, instant, day, outcome, found_at,
        greatest(instant, due) as due_at, day as due_day,
        vagueness = $whole_day and not coalesce(due > instant, false) as due_is_date,
        instant as row_at, day as row_day, vagueness = $whole_day as row_is_date
    from events
    semi join irregular_keys using (key)
    left join found using (key)
    where portion <> $resent
),

marked as (
    select
        key, side, instant, day, found_at, due_is_date,
        outcome = 'booked' as is_booking,
        $beyond_export as beyond_export,
        side = 'sent' and ($past_grace or instant <= found_at) as is_due
    from own
),

covered as (
    select key, max(instant) filter (not beyond_export) as covered_at
    from marked
    where is_booking
    group by key
    having bool_or(beyond_export)
),

times as (
    select
        key,
        max(instant) filter (is_due) as due_at,
        max(day) filter (is_due) as due_day,
        max(instant) filter (is_due and not due_is_date) as exact_due_at,
        min(instant) filter (side = 'booked') as first_logged,
        max(instant) filter (side = 'booked') as last_logged,
        max(covered.covered_at) as covered_at,
        max(day) filter (is_booking and instant = covered.covered_at) as covered_day,
        max(instant) filter (side = 'sent' and instant < covered.covered_at - $grace) as due_when_covered,
        max(found_at) as found_at
    from marked
    left join covered using (key)
    group by key
)

select * from times inner join heads using (key);

-- One row per event that bears on an irregular key's verdict: its updates from the due one on, and the receiver's rows
-- from the newest update or booking on, or the newest covered one. Older ones are superseded, however many there are.
create temp table examined_events as
select * from events where key is null;

insert into examined_events by name
with chosen as (
    select
        own.*,
        -- A record's first line may be older than its last.
        instant + case when part is null then 0 else $one_day end as reach,
        case
            when side = 'sent' and covered_at is null then due_at
            when side = 'sent' then least(coalesce(due_at, 0), coalesce(due_when_covered, 0))
            when outcome = 'booked' then least(coalesce(covered_at, booked_at), sent_at - $skew)
            else coalesce(booked_at, last_logged)
        end as since,
        sent_at is null and instant = first_logged as is_first_stray
    from events as own
    inner join key_times on own.key = key_times.key
    where portion <> $resent
)

select
    * exclude (reach, since, is_first_stray, document),
    -- Without an `id`, the lines of one time are a record.
    coalesce(document, case when part is not null then concat(chr(30), cast(instant as varchar)) end) as document
from chosen
where since is null or reach >= since or is_first_stray;
