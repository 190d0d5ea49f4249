-- Two rows per pair of states, whose number stands in for the key.

select pair as key, 'sent' as side, sent.field_cells, sent.field_values, sent.lines_values from state_pairs

union all

select pair, 'booked', booked.field_cells, booked.field_values, booked.lines_values from state_pairs
