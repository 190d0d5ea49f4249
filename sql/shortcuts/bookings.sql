-- One row per booking, as in match/, when there is no reversal.

select key, instant, vagueness, value, has_value, currency, field_cells, field_values, lines_values
from documents
where counts_as = 'booked'
