-- One row per two keys that a row names together.

select distinct key, unnest(string_split(other_keys, chr(64976))) as other from archive where other_keys is not null
