-- As groups/links.sql, but only of the events at hand.

select distinct key, unnest(string_split(other_keys, chr(64976))) as other from events where other_keys is not null
