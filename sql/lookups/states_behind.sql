-- Under `match = "latest"`, in place of backlog.sql and progress.sql.

-- One row per mark and key: its newest state then, and whether the receiver had it.
create temp table newest_states as
select
    cast(split_part(key, $used_on, 1) as bigint) as mark,
    split_part(key, $used_on, 2) as key,
    max(instant) as sent_at,
    max(day) as day,
    sent_states.key in (select key from agreement where agrees) as arrived,
    bool_or(outcome in ('ok', 'accepted') and coalesce(due <= cast(split_part(key, $used_on, 1) as bigint), true))
        as answered,
    arg_max_null(value, content) as value,
    arg_max_null(currency, content) as currency
from sent_states
where is_newest and not cancels
group by sent_states.key;

-- One row per mark: how many keys had a newest state that was answered with 2xx and had not arrived.
create temp view backlog as
select mark, count(*) as messages from newest_states where answered and not arrived group by mark;
