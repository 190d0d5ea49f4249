"""Reading and writing many rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

from recon.model import Row

T = TypeVar("T")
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


def fetch_one(connection: sa.Connection, query: sa.Select[Any]) -> Row | None:
    return next(iter(fetch(connection, query.limit(1))), None)


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    """Rows must have the same fields. Columns that they lack stay as they are."""
    if not rows:
        return
    insert = _insert_of(connection)(table)
    keys = [column.name for column in table.primary_key]
    changes = {name: insert.excluded[name] for name in rows[0] if name not in keys}
    connection.execute(insert.on_conflict_do_update(index_elements=keys, set_=changes), rows)


def upsert_plain(
    connection: sa.Connection,
    table: sa.Table,
    names: Sequence[str],
    rows: Iterable[Sequence[Any]],
    keep: Sequence[str] = (),
) -> None:
    """The same straight through the driver, for a million rows of text and numbers. `keep` is only ever inserted."""
    quoted = connection.dialect.identifier_preparer.quote
    postgres = connection.dialect.name == "postgresql"
    changes = ", ".join(f"{quoted(name)} = excluded.{quoted(name)}" for name in names if name not in ("id", *keep))
    statement = (
        f"insert into {table.name} ({', '.join(map(quoted, names))})"
        f" values ({', '.join(['%s' if postgres else '?'] * len(names))}) on conflict (id) do update set {changes}"
    )
    for chunk in chunks(rows):
        connection.exec_driver_sql(statement, chunk)


def _insert_of(connection: sa.Connection) -> Any:
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        return postgresql.insert
    from sqlalchemy.dialects import sqlite

    return sqlite.insert
