"""Reads and writes rows as the records of recon.model. A field is stored in the column of its name."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter

from recon.model.clock import ONE_DAY
from recon.model.message import Message
from recon.model.values import decimal_text

T = TypeVar("T")
_ROWS_AT_ONCE = 100  # few enough to stay in the processor's cache
_validators: dict[type, TypeAdapter[Any]] = {}
_PLAIN = {type(None), str, int, bool}  # stored as they are
_MESSAGES_AS_TEXT = ("reason", "failure")  # other columns that hold a Message are JSON
Query = sa.Select[*tuple[Any, ...]]
_MOST_SPANS = 100
MOST_BOUND = 10_000  # well below the databases' limits on bound parameters

# Building a query takes longer than running it on a few rows. So one that a run asks of every interface is built once,
# with these in place of the interface's id, of the days and of a list of ids.
OWNER = sa.bindparam("owner", type_=sa.Text)
FIRST_DAY, LAST_DAY = sa.bindparam("first", type_=sa.Text), sa.bindparam("last", type_=sa.Text)
IDS = sa.bindparam("ids", expanding=True, type_=sa.Text)


def each_record(connection: sa.Connection, kind: type[T], query: sa.Executable, **bound: object) -> Iterator[T]:
    """A null gives the field its default, and a column without a field is ignored. `bound` has the parameters."""
    result = connection.execute(query, bound)
    names = list(result.keys())
    for rows in result.partitions(_ROWS_AT_ONCE):
        filled = [{name: cell for name, cell in zip(names, row, strict=True) if cell is not None} for row in rows]
        yield from _validator(kind).validate_python(filled)


def all_records(connection: sa.Connection, kind: type[T], query: sa.Executable, **bound: object) -> list[T]:
    return list(each_record(connection, kind, query, **bound))


def first_record(connection: sa.Connection, kind: type[T], query: Query) -> T | None:
    return next(iter(all_records(connection, kind, query.limit(1))), None)


def from_json(kind: type[T], stored: object) -> T:
    record: T = _validator(kind).validate_python([stored])[0]
    return record


def as_stored(value: Any) -> Any:
    """A record as a row, and any of its fields as a cell."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, Message):
        return value.as_json()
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
        return {_as_text(key): as_stored(each) for key, each in value.items()}
    return value


def _as_row(record: Any) -> dict[str, Any]:
    cells = ((field.name, getattr(record, field.name)) for field in fields(record))
    return {name: _as_text(value) if name in _MESSAGES_AS_TEXT else as_stored(value) for name, value in cells}


def _as_text(value: Any) -> Any:
    return value.as_text() if isinstance(value, Message) else as_stored(value)


def _validator(kind: Any) -> TypeAdapter[Any]:
    if kind not in _validators:
        _validators[kind] = TypeAdapter(list[kind])
    return _validators[kind]


def span_of(interface_id: str, first: date | None, last: date | None) -> dict[str, str]:
    """What to bind to OWNER, FIRST_DAY and LAST_DAY."""
    return {"owner": interface_id, "first": str(first or date.min), "last": str(last or date.max)}


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, MOST_BOUND)):
        yield chunk


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, object]]) -> None:
    """Rows must have the same fields. Columns that they lack stay as they are."""
    if rows:
        connection.execute(_upsert(insert_of(connection), table, tuple(rows[0])), rows)


@cache
def _upsert(insert_into: Any, table: sa.Table, names: tuple[str, ...]) -> Any:
    insert, keys = insert_into(table), [column.name for column in table.primary_key]
    changes = {name: insert.excluded[name] for name in names if name not in keys}
    return insert.on_conflict_do_update(index_elements=keys, set_=changes)


def insert_of(connection: sa.Connection) -> Any:
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        return postgresql.insert
    from sqlalchemy.dialects import sqlite

    return sqlite.insert


def on_days(column: sa.Column[Any], days: Collection[date]) -> sa.ColumnElement[bool]:
    """As runs of consecutive days where they are few, since a first run may cover thousands of days."""
    firsts, lasts = (sorted(day for day in days if day + step not in days) for step in (-ONE_DAY, ONE_DAY))
    if len(firsts) > _MOST_SPANS:
        return column.in_([day.isoformat() for day in days])
    return sa.or_(
        sa.false(), *(column.between(str(first), str(last)) for first, last in zip(firsts, lasts, strict=True))
    )
