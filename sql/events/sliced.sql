-- In which of `slice_count` slices do events and findings lie? All that may be judged as one lies in the same, and so do
-- all records without a key. `salt` differs when a slice is cut again.

-- One row per linked key, with the hash that its whole cluster goes by.
create temp view homes as
select
    key,
    case
        when cluster_id in (select cluster_id from linked_keys where starts_with(key, $made_up)) then hash(null::varchar)
        else cluster_id
    end as home
from linked_keys
where key is not null;

create temp view sliced_events as
select archive.*, hash(xor(coalesce(home, hash(key)), $salt::ubigint)) % $slice_count as slice
from archive
left join homes using (key);

-- A group's finding goes with its first member.
create temp view sliced_findings as
with named as (
    select *, case when not starts_with(key, $made_up) then split_part(split_part(key, $and, 1), $used_on, 1) end as member
    from existing_findings
)

select named.* exclude (member), hash(xor(coalesce(home, hash(member)), $salt::ubigint)) % $slice_count as slice
from named
left join homes on member = homes.key;
