-- One row per record, with where it stood at the period's start and end. A record stands in one place at a time, which
-- is why the balance adds up.
create temp table standing as
with every_record as (
    select * from period
    union all by name
    select *, false as booked_at_start, false as booked_at_end, false as replaced
    from pruned_losses
    anti join period using (key)
    where sent_at <= $until
),

decided as (
    select every_record.*, min(closings.closed_at) as closed_at
    from every_record
    left join closings on coalesce(subject, every_record.key) = closings.key
    group by all
)

select
    *,
    case
        when sent_at >= $first then 'unsent'
        when booked_at_start then 'booked'
        when closed_at < $first then 'closed'
        else 'open'
    end as at_start,
    case
        when booked_at_end then 'booked'
        when replaced and not coalesce(closed_at < $first, false) then 'replaced'
        when closed_at <= $until then 'closed'
        else 'open'
    end as at_end
from decided;

-- One row per currency and column of the balance. A booking that was taken back in the period counts against `booked`.
create temp view balance as
with entries as (
    select currency, value, 'open_at_start' as name, 1 as sign from standing where at_start = 'open'
    union all
    select currency, value, 'sent', 1 from standing where at_start = 'unsent'
    union all
    select currency, value, at_start, -1 from standing where at_start in ('booked', 'closed') and at_start <> at_end
    union all
    select currency, value, at_end, 1 from standing where at_end <> 'open' and at_start <> at_end
    union all
    select currency, value, 'open_at_end', 1 from standing where at_end = 'open'
    union all
    select currency, value, 'still_open', 1 from standing where at_end = 'open' and booked_at is null and closed_at is null
)

select currency, name, cast(sum(sign) as bigint) as count, sum(sign * value) as value from entries group by all;

-- One row per record that was not wholly booked at the period's end, closed or not.
create temp view in_transit as
select key, subject_then as subject, sent_at, booked_at, closed_at, value, currency, booked_value
from standing
where not booked_at_end and not replaced;
