"""Reading and writing many rows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

from recon.model.clock import ONE_DAY
from recon.model.vocabulary import Row

T = TypeVar("T")
Query = sa.Select[*tuple[Any, ...]]
_MOST_SPANS = 100
_CHUNK = 10_000  # well below the databases' limits on bound parameters


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk


def stream(connection: sa.Connection, query: sa.Executable) -> Iterator[Row]:
    result = connection.execute(query)
    names = [str(name) for name in result.keys()]  # noqa: SIM118 (a result is no dict)
    for rows in result.partitions(_CHUNK):
        yield from (dict(zip(names, row, strict=True)) for row in rows)


def fetch(connection: sa.Connection, query: sa.Executable) -> list[Row]:
    return list(stream(connection, query))


def fetch_one(connection: sa.Connection, query: Query) -> Row | None:
    return next(iter(fetch(connection, query.limit(1))), None)


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    """Rows must have the same fields. Columns that they lack stay as they are."""
    if not rows:
        return
    insert = _insert_of(connection)(table)
    keys = [column.name for column in table.primary_key]
    changes = {name: insert.excluded[name] for name in rows[0] if name not in keys}
    connection.execute(insert.on_conflict_do_update(index_elements=keys, set_=changes), rows)


def upsert_columns(
    connection: sa.Connection, table: sa.Table, columns: Mapping[str, list[Any]], keep: Sequence[str] = ()
) -> None:
    """The same straight through the driver, for a million rows of text and numbers. `keep` is only ever inserted."""
    if not columns["id"]:
        return
    quoted = connection.dialect.identifier_preparer.quote
    # Binding is most of the cost, so a plain value that every row has goes into the statement.
    literals = {name: text for name, cells in columns.items() if name != "id" and (text := _shared_literal(cells))}
    values = [literals.get(name, "%s" if connection.dialect.name == "postgresql" else "?") for name in columns]
    changes = [f"{quoted(name)} = excluded.{quoted(name)}" for name in columns if name not in ("id", *keep)]
    connection.exec_driver_sql(
        f"insert into {table.name} ({', '.join(map(quoted, columns))}) values ({', '.join(values)})"
        f" on conflict (id) do update set {', '.join(changes)}",
        list(zip(*(cells for name, cells in columns.items() if name not in literals), strict=True)),
    )


def _shared_literal(cells: list[Any]) -> str | None:
    first = cells[0]
    if first != cells[-1] or cells.count(first) < len(cells):
        return None
    if isinstance(first, str):
        return f"'{first}'" if re.fullmatch(r"[A-Za-z0-9_.-]*", first) else None
    return "null" if first is None else str(first)


def _insert_of(connection: sa.Connection) -> Any:
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        return postgresql.insert
    from sqlalchemy.dialects import sqlite

    return sqlite.insert


def on_days(column: sa.Column[Any], days: set[date]) -> sa.ColumnElement[bool]:
    """As runs of consecutive days where they are few, since a first run may cover thousands of days."""
    firsts, lasts = (sorted(day for day in days if day + step not in days) for step in (-ONE_DAY, ONE_DAY))
    if len(firsts) > _MOST_SPANS:
        return column.in_([day.isoformat() for day in days])
    return sa.or_(
        sa.false(), *(column.between(str(first), str(last)) for first, last in zip(firsts, lasts, strict=True))
    )
