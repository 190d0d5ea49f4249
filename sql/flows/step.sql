-- What one step of a flow has booked, and hands on.

-- One row per event without a key that a person has paired, under its made-up one.
create temp table keyless_events as
select distinct named.key, own.* exclude (key)
from distinct_events as own
inner join keyed_events as named using (content, copy, file_id)
where own.key is null and named.key in (select key from paired);

-- One row per booked row that still stands. Each line of a record may name another `next_key`.
create temp table standing_rows as
with standing as (
    select * from documents
    where counts_as = 'booked' and exists (
        select 1 from bookings
        where bookings.key = documents.key
            and if($adds_up, 0, bookings.instant) = if($adds_up, 0, documents.instant)
    )
)

select key, next_key, instant, day, vagueness, value, currency, portion, line, part
from events
anti join examined_events using (key)
where outcome = 'booked' and key is not null
union all
select key, next_key, instant, day, vagueness, value, currency, portion, line, part
from (from distinct_events union all by name from keyless_events) as own
where outcome = 'booked' and (
    exists (
        select 1 from standing
        where standing.key = own.key and standing.document is not distinct from own.document and standing.content = own.content
    )
    or exists (
        select 1 from standing
        where standing.key = own.key and standing.document is not distinct from own.document and standing.part is not null
    )
);

-- One row per key of a step, or per use of a reused key. It counts on the same day as its verdict.
create temp table own_subjects as
with logged as (
    select
        key,
        coalesce(min(day) filter (side = 'sent'), min(day) filter (outcome = 'booked'), min(day)) as counts_on,
        min(day) as first_day,
        max(day) as last_day,
        coalesce(min(instant) filter (side = 'sent'), min(instant)) as first_at,
        -- A cancellation is no attempt.
        max(instant) filter (side = 'sent' and outcome <> 'cancelled') as last_attempt,
        count(distinct (instant, status)) filter (side = 'sent' and outcome <> 'cancelled') as attempts,
        min(type) as type
    from (from events union all by name from keyless_events)
    where key is not null
    group by key
),

booked as (
    select
        key,
        count(*) filter (part is null) + least(count(part), 1) as bookings,
        case when min(currency) is not distinct from max(currency) then sum(value) end as booked_value,
        case when min(currency) <> max(currency) then 'mixed' else min(currency) end as booked_currency,
        min(struct_pack(instant, file_id := event_sets.file_id, line)) as place
    from standing_rows
    inner join event_sets on portion = event_sets.id
    group by key
)

select
    key as subject, split_part(key, $used_on, 1) as key, counts_on as day, first_day, last_day, first_at,
    last_attempt, attempts, type, coalesce(bookings, 0) as bookings, booked_value, booked_currency, place.file_id,
    place.line, key in (select key from messages where cancelled) as cancelled
from logged
left join booked using (key);

-- One row per sent member of a pair and booking that a person has given it: a `stray`, which was never sent as such.
-- The booking's `holder` is stuck if it goes no further: itself or, without a key, the first of those members.
create temp table carried as
with own as (
    select own_subjects.*, paired.pair, min(bookings) filter (attempts > 0) over (partition by pair) as fewest
    from own_subjects
    inner join paired on subject = paired.key
)

select
    sent.subject, sent.key, sent.cancelled, stray.subject as stray,
    case
        when starts_with(stray.subject, $made_up) then min(sent.subject) over (partition by stray.subject)
        else stray.subject
    end as holder
from own as sent
inner join own as stray on sent.pair = stray.pair and stray.attempts = 0 and stray.bookings > 0
where sent.attempts > 0 and (sent.bookings = 0 or sent.fewest > 0);

-- The same rows, each with the bookings that it was given.
create temp table subjects as
with given as (
    select
        carried.subject, min(first_day) as first_day, max(last_day) as last_day, sum(bookings) as bookings,
        sum(booked_value) as booked_value, min(booked_currency) as booked_currency,
        min(struct_pack(file_id, line)) as place
    from carried
    inner join own_subjects on stray = own_subjects.subject
    group by carried.subject
)

select
    own.* replace (
        least(own.first_day, given.first_day) as first_day,
        greatest(own.last_day, given.last_day) as last_day,
        cast(own.bookings + coalesce(given.bookings, 0) as bigint) as bookings,
        coalesce(own.booked_value + given.booked_value, own.booked_value, given.booked_value) as booked_value,
        coalesce(own.booked_currency, given.booked_currency) as booked_currency,
        coalesce(own.file_id, place.file_id) as file_id,
        coalesce(own.line, place.line) as line
    ),
    own.subject in (select stray from carried) as is_stray
from own_subjects as own
left join given using (subject)
where not starts_with(own.subject, $made_up) or own.subject in (select subject from carried);

-- One row per booked record and key under which it should travel on. Without a `next_key`, the key stays.
create temp table handovers as
with earlier_rules_with_next_key as (
    select distinct rules
    from archive
    inner join event_sets on portion = event_sets.id
    where generation = 0 and next_key is not null
),

strays as (
    select stray as key, holder, min(key) as sent_as, bool_and(cancelled) as cancelled from carried group by all
),

held as (
    select standing_rows.*, coalesce(holder, key) as subject, sent_as, strays.cancelled as pair_cancelled
    from standing_rows
    left join strays using (key)
)

select
    subject,
    coalesce(next_key, split_part(subject, $used_on, 1)) as written,
    -- A booking that was paired may also travel on under the key that it was sent with.
    min(sent_as) filter (next_key is null) as also_written,
    bool_and(coalesce(pair_cancelled, false) or subject in (select key from messages where cancelled)) as cancelled,
    min(instant) as booked_at,
    min(day) as booked_on,
    arg_min(vagueness, (instant, vagueness)) = $whole_day as date_alone,
    -- It was archived before `next_key` was set, and its log is gone.
    bool_and(
        next_key is null and generation = 0 and source in (select source from sources_with_next_key)
        and rules not in (select rules from earlier_rules_with_next_key)
    ) as unknown
from held
inner join event_sets on portion = event_sets.id
where not starts_with(subject, $made_up)
group by all;
