-- As groups/links.sql, between the uses of keys.

with named as (
    select key, side, instant, unnest(string_split(other_keys, chr(64976))) as other from events
)

select distinct named.key, coalesce(subject, other) as other
from named
left join key_uses as uses
    on other = uses.key and named.side = uses.side and instant >= since and coalesce(instant < until, true)
