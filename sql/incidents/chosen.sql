-- One row per event, and per further key that a booking names: of the keys with a finding, and of `one_in` the others.
create temp view chosen_events as
with named as (
    select * from archive where key is not null
    union all by name
    select * exclude (key), unnest(string_split(other_keys, $and)) as key
    from archive
    where side = 'booked' and other_keys is not null
)

select * from named where hash(key) % $one_in = 0 or key in (select split_part(key, $used_on, 1) from at_fault);
