-- One row if two events under examination have one side, key and time. Only such can be the same event.

with chosen as (
    select side, events.key, instant
    from events
    inner join examined_keys as examined on events.key = examined.key
    where examined.events <> 1
    union all
    select side, key, instant from events where key is null
)

select 1 from chosen group by side, key, instant having count(*) > 1 limit 1
