"""Brings a million rows from an Arrow table into the ledger, which compares and writes them, and back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.records import as_stored, stored_name
from recon.ledger.rows import Query, insert_of

_ROWS_AT_ONCE = 50_000
_ROWS_A_STATEMENT = 250
_ROWS_A_FETCH = 500  # too few to wake Python's garbage collector


def fetched(connection: sa.Connection, query: Query, schema: pa.Schema) -> pa.Table:
    """Straight from the driver, which gives days as text and flags as numbers."""
    plain = {pa.date32(): pa.string(), pa.bool_(): pa.int8()}
    row = pa.struct([(column.name, plain.get(column.type, column.type)) for column in schema])
    parts = []
    with _as_ledger_errors(connection), connection.execute(query) as result:
        while rows := result.cursor.fetchmany(_ROWS_A_FETCH):
            parts.append(pa.array(rows, row))
    return pa.Table.from_struct_array(pa.chunked_array(parts, row).combine_chunks()).cast(schema)


@contextmanager
def staged(connection: sa.Connection, like: sa.Table, rows: pa.Table) -> Iterator[sa.Subquery]:
    """The rows as something to select from. They have an `id`, and their fields are columns of `like`."""
    rows = rows.rename_columns(list(map(stored_name, rows.column_names)))
    # Handing over cells is most of the cost, so a value that every row has is handed over once.
    varying = [name for name in rows.column_names if name == "id" or not _is_constant(rows[name])]
    columns = [sa.Column(name, like.c[name].type, primary_key=name == "id") for name in varying]
    table = sa.Table(f"staged_{like.name}", sa.MetaData(), *columns, prefixes=["temporary"], sqlite_with_rowid=False)
    table.create(connection)
    _fill(connection, table, rows.select(varying).sort_by("id"))  # an index grows fastest so
    constants = [
        sa.cast(as_stored(rows[name][0].as_py()) if len(rows) else None, like.c[name].type).label(name)
        for name in rows.column_names
        if name not in varying
    ]
    yield sa.select(table, *constants).subquery()
    table.drop(connection)  # after an error, the rollback does


def merge(connection: sa.Connection, table: sa.Table, rows: sa.Subquery, when_new: Mapping[str, object]) -> None:
    """Inserts the new rows, with the further columns `when_new`, and updates those that differ."""
    further = [sa.cast(as_stored(value), table.c[name].type) for name, value in when_new.items()]
    names = list(rows.c.keys())
    # SQLite needs a `where` to tell `on conflict` from a join's `on`.
    insert = insert_of(connection)(table).from_select([*names, *when_new], sa.select(rows, *further).where(sa.true()))
    changes = {name: insert.excluded[name] for name in names if name != "id"}
    differs = sa.or_(*(table.c[name].is_distinct_from(new) for name, new in changes.items()))
    connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes, where=differs))


def _is_constant(column: pa.ChunkedArray) -> bool:
    if column.null_count:
        return bool(column.null_count == len(column))
    return not len(column) or bool(pc.all(pc.equal(column, column[0])).as_py())


def _fill(connection: sa.Connection, table: sa.Table, rows: pa.Table) -> None:
    is_postgres = connection.dialect.name == "postgresql"
    for batch in rows.to_batches(_ROWS_AT_ONCE):
        columns = [_cells(column, is_postgres) for column in batch.columns]
        if is_postgres:
            _copy(connection, table, zip(*columns, strict=True))
        else:
            _insert(connection, table, np.stack(columns, axis=1))
    if is_postgres:
        connection.exec_driver_sql(f"analyze {table.name}")


def _insert(connection: sa.Connection, table: sa.Table, rows: np.ndarray) -> None:
    """Many rows a statement, since starting one costs more than a row."""
    marks = f"({', '.join('?' * len(table.c))})"
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        statement = f"insert into {table.name} values {', '.join([marks] * len(some))}"
        connection.exec_driver_sql(statement, tuple(some.ravel().tolist()))


def _copy(connection: sa.Connection, table: sa.Table, rows: Iterator[tuple[Any, ...]]) -> None:
    driver: Any = connection.connection.driver_connection
    with _as_ledger_errors(connection), driver.cursor() as cursor, cursor.copy(f"copy {table.name} from stdin") as copy:
        for row in rows:
            copy.write_row(row)


@contextmanager
def _as_ledger_errors(connection: sa.Connection) -> Iterator[None]:
    """For calls that go past SQLAlchemy."""
    try:
        yield
    except connection.dialect.loaded_dbapi.Error as error:
        raise sa.exc.DBAPIError(None, None, error) from error


def _cells(column: pa.Array, without_nul: bool) -> np.ndarray:
    if pa.types.is_decimal(column.type) or pa.types.is_date(column.type):
        distinct = pc.dictionary_encode(column)
        column = pa.array(as_stored(distinct.dictionary.to_pylist()), pa.string()).take(distinct.indices)
    is_text = pa.types.is_string(column.type)
    if is_text and without_nul:
        column = pc.replace_substring(column, "\x00", "\ufffd")
    if is_text or not column.null_count:
        return np.asarray(column.to_numpy(zero_copy_only=False), object)
    return np.array(column.to_pylist(), object)
