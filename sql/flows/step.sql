-- What one step of a flow has booked, and hands on.

-- One row per booked row that still stands. Each line of a record may name another `next_key`.
create temp table standing_rows as
with standing as (
    select * from documents
    where counts_as = 'booked' and exists (
        select 1 from bookings where bookings.key = documents.key and ($adds_up or bookings.instant = documents.instant)
    )
)

select key, next_key, instant, day, vagueness, value, currency, portion, line, part
from events
where outcome = 'booked' and key not in (select key from examined_events)
union all
select key, next_key, instant, day, vagueness, value, currency, portion, line, part
from distinct_events as own
where outcome = 'booked' and exists (
    select 1 from standing
    where standing.key = own.key and standing.document is not distinct from own.document
        and (standing.part is not null or standing.content = own.content)
);

-- One row per key of a step, or per use of a reused key. It counts on the same day as its verdict.
create temp table subjects as
with logged as (
    select
        key,
        coalesce(min(day) filter (side = 'sent'), min(day) filter (outcome = 'booked'), min(day)) as counts_on,
        min(day) as first_day,
        max(day) as last_day,
        coalesce(min(instant) filter (side = 'sent'), min(instant)) as first_at,
        max(instant) filter (side = 'sent') as last_attempt,
        count(distinct (instant, status)) filter (side = 'sent') as attempts,
        min(type) as type
    from events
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
    place.line
from logged
left join booked using (key);

-- One row per booked record and key under which it should travel on. Without a `next_key`, the key stays.
create temp table handovers as
with earlier_rules_with_next_key as (
    select distinct rules
    from archive
    inner join event_sets on portion = event_sets.id
    where generation = 0 and next_key is not null
)

select
    key as subject,
    coalesce(next_key, split_part(key, $used_on, 1)) as written,
    min(instant) as booked_at,
    min(day) as booked_on,
    arg_min(vagueness, (instant, vagueness)) = $whole_day as date_alone,
    -- It was archived before `next_key` was set, and its log is gone.
    bool_and(
        next_key is null and generation = 0 and source in (select source from sources_with_next_key)
        and rules not in (select rules from earlier_rules_with_next_key)
    ) as unknown
from standing_rows
inner join event_sets on portion = event_sets.id
group by all;
