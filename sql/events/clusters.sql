-- Which keys may be judged together? A reused key is here as logged, so one cluster may hold several groups.
-- Keys go by their hashes, and equal ones only make a cluster wider. recon/match/subjects.py has the loop.

-- One row per two keys that a row names together, or that a person has paired.
create temp view logged_links as
select key, unnest(string_split(other_keys, $and)) as other from archive where other_keys is not null
union all
select key, other from paired_keys;

-- One row per linked key.
create temp table clusters as
select key, hash(key) as cluster_id
from (select distinct unnest([key, other]) as key from logged_links);

-- One row per two clusters that are still to be merged.
create temp table to_merge as
select distinct hash(key) as one, hash(other) as other from logged_links where key <> other;
