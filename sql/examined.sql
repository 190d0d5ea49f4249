-- One row per key that is not routine, and so takes the long way to its verdict.

select key, min(events) as events from irregular group by key

union all

select key, 2 from screened where key is not null
