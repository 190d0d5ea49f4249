-- One row per mark and key whose newest state the receiver did not have then.

select
    cast(split_part(key, chr(64977), 1) as bigint) as mark,
    split_part(key, chr(64977), 2) as key,
    max(instant) as sent_at,
    bool_or(outcome in ('ok', 'accepted')) as answered,
    arg_max_null(value, content) as value,
    arg_max_null(currency, content) as currency
from sent_states
anti join (select key from agreement where agrees) using (key)
where is_newest
group by sent_states.key
