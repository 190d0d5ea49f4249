"""Reading and writing many rows."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

from recon.model.clock import ONE_DAY

T = TypeVar("T")
Query = sa.Select[*tuple[Any, ...]]
_MOST_SPANS = 100
MOST_BOUND = 10_000  # well below the databases' limits on bound parameters

# Building a query takes longer than running it on a few rows. So one that a run asks of every interface is built once,
# with these in place of the interface's id, of the days and of a list of ids.
OWNER = sa.bindparam("owner", type_=sa.Text)
FIRST_DAY, LAST_DAY = sa.bindparam("first", type_=sa.Text), sa.bindparam("last", type_=sa.Text)
IDS = sa.bindparam("ids", expanding=True, type_=sa.Text)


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
