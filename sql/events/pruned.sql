-- What `recon prune` remembers of the keys that have come again.
insert into pruned_keys by name
with present as (
    select key, split_part(key, $used_on, 1) as logged_key, min(instant) as first_at
    from events
    where key is not null
    group by key
)

select present.key, bool_or(outcome = 'booked') as was_booked
from present
inner join pruned_events on $key_fingerprint = pruned_events.key
-- A key that may be reused is remembered only within its last use.
where coalesce(first_at - instant < 2 * $key_reuse_after, true)
group by present.key
having coalesce(min(first_at) - min(instant) < $key_reuse_after, true);
