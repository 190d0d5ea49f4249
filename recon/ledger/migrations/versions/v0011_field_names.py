"""Columns and JSON keys take the names of their fields, and an alert's wording becomes a message with parameters."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_COLUMNS = {
    "interfaces": {"sighted_clock": "complete_clock", "settings": "settings_hash"},
    "files": {"description": "rules_hash"},
    "readings": {"description": "rules_hash"},
    "event_sets": {"description": "rules_hash", "standing": "presence"},
    "segments": {"portions": "event_sets"},
    "days": {"held": "withheld_keys", "blind": "source_failed"},
    "queue": {"held": "withheld"},
}

# Earlier releases' sentences, and today's with the same values. `a|b` is singular and plural.
_REWORDED = {
    "{count} of the queue's messages entered it within {span}, from {at}": (
        "{count} records failed or became overdue within {span}"
    ),
    "{count} records failed or became overdue within {span}, starting at {at}": (
        "{count} records failed or became overdue within {span}"
    ),
    "The oldest message in the queue was first sent at {at}": (
        "A record that was first sent at {at} is still not booked"
    ),
    "{count} message has had all its retries|{count} messages have had all their retries": (
        "{count} record is not booked after the last retry|{count} records are not booked after the last retry"
    ),
    "Nothing has been booked since {at}; the usual cadence is {span}": (
        "Nothing has been booked since {at}; a booking is expected every {span}"
    ),
    "429 answered {count} of {attempts} attempts in the hour from {at}": (
        "The receiver turned away {count} of {attempts} attempts as too many (429) in the hour from {at}"
    ),
    "Unbooked messages with no error logged grew in each of the last {hours} hours, by {count} in all": (
        "The receiver is falling behind: for {hours} hours, ever more records wait to be booked ({count} more)"
    ),
    "The receiver's clock is about {span} behind the sender's ({seconds} s; bookings before their message: {count})": (
        "The receiver's clock is about {span} behind the sender's "
        "({seconds} s; records booked before they were sent: {count})"
    ),
    "A source failed, so nothing was judged: {sources}": ("A source failed, so nothing was checked: {sources}"),
    "Messages answered with 2xx and not yet booked grew in each of the last {hours} hours, by {count} in all": (
        "The receiver is falling behind: for {hours} hours, ever more records wait to be booked ({count} more)"
    ),
}


def upgrade() -> None:
    op.drop_index("portions_lookup")
    op.rename_table("portions", "event_sets")
    op.create_index("event_sets_lookup", "event_sets", ["interface_id"])
    for table, names in _COLUMNS.items():
        for old, new in names.items():
            op.alter_column(table, old, new_column_name=new)
    _rewrite("days", ("interface_id", "day"), "detail", _detail)
    _rewrite("days", ("interface_id", "day"), "pruned", _detail)
    _rewrite("alerts", ("id",), "wording", _message)


def _rewrite(name: str, key: tuple[str, ...], column: str, convert: Callable[[Any], Any]) -> None:
    table = sa.table(name, sa.column(column, sa.JSON), *map(sa.column, key))
    connection = op.get_bind()
    for row in connection.execute(sa.select(table)).mappings().all():
        if row[column] is not None:
            update = table.update().where(*(table.c[part] == row[part] for part in key))
            connection.execute(update.values({column: convert(row[column])}))


def _detail(detail: dict[str, Any]) -> dict[str, Any]:
    for total in detail.get("totals", ()):
        total["withheld"] = total.pop("held")
    return detail


def _message(wording: dict[str, Any]) -> dict[str, Any]:
    singular, _, plural = _REWORDED.get(wording["text"], wording["text"]).partition("|")
    parameters = {name: _parameter(name, value) for name, value in wording["values"].items()}
    return {"id": singular, "plural": plural or None, "parameters": parameters}


def _parameter(name: str, value: Any) -> Any:
    """Its name used to say what it is."""
    match name:
        case "day":
            return {"day": value}
        case "span":
            return {"span": value}
        case "at":
            return {"instant": (datetime.fromtimestamp(0, UTC) + timedelta(microseconds=value)).isoformat()}
        case "sources":
            return [_source(each) for each in re.split(r", (?=(?:sent|booked)\b)", value)]
    return value


def _source(label: str) -> dict[str, Any]:
    side, _, name = label.partition(" ")
    word: dict[str, Any] = {"id": side, "plural": None, "parameters": {}}
    return {"id": "{side} {name}", "plural": None, "parameters": {"side": word, "name": name}} if name else word
