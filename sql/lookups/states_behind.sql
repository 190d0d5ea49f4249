-- Under `match = "latest"`, in place of backlog.sql and progress.sql.

-- One row per mark and key whose newest state the receiver did not have then.
create temp table behind as
select
    cast(split_part(key, $used_on, 1) as bigint) as mark,
    split_part(key, $used_on, 2) as key,
    max(instant) as sent_at,
    bool_or(outcome in ('ok', 'accepted') and coalesce(due <= cast(split_part(key, $used_on, 1) as bigint), true))
        as answered,
    arg_max_null(value, content) as value,
    arg_max_null(currency, content) as currency
from sent_states
anti join (select key from agreement where agrees) using (key)
where is_newest and not cancels
group by sent_states.key;

-- One row per mark: how many keys had a newest state that was answered with 2xx and had not arrived.
create temp view backlog as
select mark, count(*) as messages from behind where answered group by mark;

-- One row per key whose newest state at the end was sent after `since`, and had not arrived.
-- `booked_at` is the key's next booking.
create temp view in_transit as
select
    behind.key, sent_at, min(later.instant) as booked_at, behind.value, behind.currency,
    null as booked_value, null as subject
from behind
left join (select key, instant from archive where outcome = 'booked') as later on behind.key = later.key and instant > mark
where sent_at > $since
group by behind.key, sent_at, behind.value, behind.currency
order by sent_at desc, behind.key;
