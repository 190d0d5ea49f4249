"""The event: one row of one side's log, as the archive stores it.

Every engine reads by SCHEMA, so a column that a file lacks is null. To add one, raise marker.FORMAT with it.
Files of release 0.2.0 may hold `value` as a decimal of 18 digits, which every reader must widen.
"""

import pyarrow as pa

VALUE = pa.decimal128(28, 8)

# How well an event's time is known.
EXACT_TIME, REPEATED_HOUR, WHOLE_DAY = 0, 1, 2

SCHEMA = pa.schema(
    {
        "key": pa.string(),  # normalised; null where the record has none
        "instant": pa.int64(),  # microseconds since 1970, UTC; for a date alone, the start of that business day
        "vagueness": pa.int8(),  # EXACT_TIME, REPEATED_HOUR or WHOLE_DAY
        "day": pa.date32(),  # the business day of `instant`
        "value": VALUE,
        "has_value": pa.bool_(),  # whether the source maps a value: an empty one differs from none
        "currency": pa.string(),
        "type": pa.string(),
        "document": pa.string(),  # the `id` setting
        "part": pa.string(),  # null without `parts`; '' for unnumbered lines of a record
        "status": pa.string(),  # as logged
        "code": pa.int16(),  # the HTTP code, 0 for no answer; null where the status is no HTTP code
        "outcome": pa.string(),  # model.vocabulary.Outcome
        "method": pa.string(),
        "retry_after": pa.string(),
        "error": pa.string(),
        "payload": pa.string(),
        "idempotency_key": pa.string(),
        "correlation": pa.string(),  # ties a request to its answer, which is a row without a key
        "field_cells": pa.string(),  # the `fields` as logged: for each, character 31, its name, character 30, its cell
        "field_values": pa.string(),  # the same, normalised, and each led by the letter of its Comparison.form
        "detail_cells": pa.string(),  # the `details` as logged, packed like `field_cells`; no part of IDENTITY
        "other_keys": pa.string(),  # with `several_keys`, those after the first, joined by model.keys.AND
        "next_key": pa.string(),  # under which it travels on
        "due": pa.int64(),  # the instant by which it is to be booked; for a date alone, the end of that day
        "written_key": pa.string(),  # the key as logged, where key rules changed it
        "time_form": pa.string(),  # how the time was written, for the audit
        "reason": pa.string(),  # why the line is unreadable, as a stored Message; null past the samples of a file
        "text": pa.string(),  # that line
        "line": pa.int64(),  # null for a database row
        "run": pa.int64(),  # the run that brought it
        "portion": pa.int64(),  # the id of its archive.catalog.EventSet
    }
)

# Stored hashes are made of these, in this order.
HASHED = (
    *("key", "instant", "value", "currency", "type", "document", "part", "status", "outcome"),
    *("method", "retry_after", "error", "payload", "idempotency_key"),
)
# Two rows are the same event when these are equal.
IDENTITY = (*HASHED, "correlation", "field_cells", "other_keys", "next_key", "due")
