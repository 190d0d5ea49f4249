"""Turns stored rows into the records of recon.model, and back. A field is stored in the column of its name."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import ConfigDict, TypeAdapter

from recon.model.values import decimal_text

T = TypeVar("T")
_ROWS_AT_ONCE = 100  # few enough to stay in the processor's cache
_PLAIN = {type(None), str, int, bool}  # stored as they are
_validators: dict[type, TypeAdapter[Any]] = {}

# The exceptions: names that are part of a released format.
_STORED_AS = {
    "has_bad_line": "held",
    "withheld": "held",
    "withheld_keys": "held",
    "source_failed": "blind",
    "complete_clock": "sighted_clock",
    "settings_hash": "settings",
    "rules_hash": "description",
    "presence": "standing",
    "event_sets": "portions",
}


def stored_name(field: str) -> str:
    return _STORED_AS.get(field, field)


def each_record(connection: sa.Connection, kind: type[T], query: sa.Executable, **bound: object) -> Iterator[T]:
    """A null gives the field its default, and a column without a field is ignored. `bound` has the parameters."""
    result = connection.execute(query, bound)
    names = list(result.keys())
    for rows in result.partitions(_ROWS_AT_ONCE):
        filled = [{name: cell for name, cell in zip(names, row, strict=True) if cell is not None} for row in rows]
        yield from _validator(kind).validate_python(filled)


def all_records(connection: sa.Connection, kind: type[T], query: sa.Executable, **bound: object) -> list[T]:
    return list(each_record(connection, kind, query, **bound))


def first_record(connection: sa.Connection, kind: type[T], query: sa.Select[*tuple[Any, ...]]) -> T | None:
    return next(iter(all_records(connection, kind, query.limit(1))), None)


def from_json(kind: type[T], stored: object) -> T:
    record: T = _validator(kind).validate_python([stored])[0]
    return record


def as_stored(value: Any) -> Any:
    """A record as a row, and any of its fields as a cell."""
    if type(value) in _PLAIN:
        return value
    if is_dataclass(value):
        return _as_row(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Decimal):
        return decimal_text(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, tuple | list):
        return [as_stored(each) for each in value]
    if isinstance(value, dict):
        return {as_stored(key): as_stored(each) for key, each in value.items()}
    return value


def _as_row(record: Any) -> dict[str, Any]:
    row = {}
    for name, column in _columns(record.__class__):
        cell = getattr(record, name)
        row[column] = cell if type(cell) in _PLAIN else as_stored(cell)
    return row


@cache
def _columns(kind: Any) -> list[tuple[str, str]]:
    return [(field.name, stored_name(field.name)) for field in fields(kind)]


def _validator(kind: Any) -> TypeAdapter[Any]:
    if kind not in _validators:
        _validators[kind] = TypeAdapter(list[kind], config=ConfigDict(alias_generator=stored_name))
    return _validators[kind]
