-- One row per message: when it was wholly booked, if it was. A member of a group is as far as its group.
create temp table progress as
with placed as (
    select messages.*, subject, coalesce(subject, key) as whole
    from messages
    left join members using (key)
    where not cancelled
),

sent as (
    select
        whole,
        count(*) as messages,
        bool_or(subject is not null) or $adds_up as adds_up,
        bool_and(has_value) as has_value,
        case when count(*) > 1 then list(abs(value)) end as amounts,
        case when count(value) = count(*) then sum(value) end as sent_value,
        case when min(currency) <> max(currency) then 'mixed' else min(currency) end as sent_currency
    from placed
    group by whole
),

begun as (
    select coalesce(subject, key) as whole, min(instant) as first_booked
    from records
    left join members using (key)
    where outcome = 'booked'
    group by all
),

compared as (
    select
        sent.* exclude (has_value), first_booked, pieces, net.instant as last_booked,
        net.value as booked_value, net.currency as booked_currency,
        $compare_values and sent.has_value and net.has_value as comparable
    from sent
    left join begun using (whole)
    left join net_bookings as net on whole = net.key
),

timed as (
    select
        whole, booked_value,
        case
            when pieces is null then null -- never booked, or taken back
            when not adds_up and pieces > 1 then first_booked
            when not adds_up then last_booked
            when comparable and $too_little and ($values_differ or list_contains(amounts, abs(sent_value - booked_value)))
                then null
            when not comparable and pieces < messages then null
            else last_booked
        end as booked_at
    from compared
)

select key, subject, first_at as sent_at, last_day, booked_at, value, currency, booked_value
from placed
inner join timed using (whole);
