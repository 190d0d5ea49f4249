-- One row per two keys, or uses of keys, that a row names together.
create temp table links as
with named as (
    select key, side, instant, unnest(string_split(other_keys, $and)) as other from events where other_keys is not null
)

select distinct named.key, coalesce(subject, other) as other
from named
left join key_uses as uses
    on other = uses.key and named.side = uses.side and instant >= since and coalesce(instant < until, true);
