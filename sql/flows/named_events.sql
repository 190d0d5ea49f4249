-- One row per event and key that it names. An amount that several keys share is no one's own.

select * from archive where key is not null and other_keys is null

union all

select archive.* replace (member as key, cast(null as decimal(28, 8)) as value)
from archive, unnest(string_split(key || chr(64976) || other_keys, chr(64976))) as named (member)
where other_keys is not null
