-- One row per key that bears on the wanted days: it shows on one, has a finding there, or is paired with a record
-- of one that has no key. The null stands for those records.
create temp table sought_keys as
select distinct key from archive where day between $first_day and $last_day and day in (select day from days)
union all
select key from existing_findings where reviewed
union all
select key from linked_keys where cluster_id in (select cluster_id from linked_keys where day in (select day from days))
union all
select null;
