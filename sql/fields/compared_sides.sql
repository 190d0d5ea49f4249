-- Two rows per key that is booked once: the fields of its last attempt that has any, and those of its booking.

select key, 'sent' as side, field_cells, field_values, lines_values
from records
where side = 'sent' and field_cells is not null
qualify row_number() over (partition by key order by instant desc, content desc) = 1

union all

select key, 'booked', field_cells, field_values, lines_values
from bookings
qualify count(*) over (partition by key) = 1
