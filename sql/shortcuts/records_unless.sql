-- One row if an event lacks a key, or is one line of a record.

select 1 from events where key is null or part is not null limit 1
