-- One row per attempt or booked row, as in prepare/, when each event is a whole record with a key.

select
    key, false as keyless, side, instant, vagueness, day, cast(value as decimal(38, 8)) as value, has_value, type,
    document, currency, false as in_parts, status, code, outcome,
    method, retry_after, error, payload, idempotency_key, written_key, file_id, line, run, content, copy,
    field_cells, field_values, field_values as lines_values, other_keys, alone
from distinct_events
