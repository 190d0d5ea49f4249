-- Two rows per key that is booked once: the fields of its last attempt that has any, and those of its booking.
create temp table compared_sides as
with attempts as (
    select *, row_number() over (partition by key order by instant desc, content desc) as recency
    from records
    where side = 'sent' and field_cells is not null and outcome <> 'cancelled'
),

standing as (
    select *, count(*) over (partition by key) as copies from bookings
)

select key, 'sent' as side, field_cells, field_values, lines_values from attempts where recency = 1
union all
select key, 'booked', field_cells, field_values, lines_values from standing where copies = 1;
