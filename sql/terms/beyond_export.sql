-- Whether the receiver's row at `row_at` may belong to an attempt that the sent export does not show yet.
row_at > $sent_known_until or (row_is_date and row_day >= $sent_unknown_from)
