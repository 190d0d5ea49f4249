-- One round: each cluster goes to a neighbour, chosen as if by chance. So even a long chain takes few rounds.
-- Unlike the other scripts, this one binds its names again.
create or replace temp table merged as
select one as cluster_id, least(hash(one), min(hash(other))) as new_id
from (select one, other from to_merge union all select other, one from to_merge)
group by one;

create or replace temp table clusters as
select key, coalesce(new_id, cluster_id) as cluster_id from clusters left join merged using (cluster_id);

create or replace temp table to_merge as
select distinct own.new_id as one, theirs.new_id as other
from to_merge
inner join merged as own on one = own.cluster_id
inner join merged as theirs on other = theirs.cluster_id
where own.new_id <> theirs.new_id;
