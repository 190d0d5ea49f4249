"""Brings a million rows from an Arrow table into the ledger, which compares and writes them, and back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.meanwhile import one_ahead
from recon.ledger.records import as_stored, stored_name
from recon.ledger.rows import Query, insert_of
from recon.support.arrays import is_constant

_ROWS_AT_ONCE = 2000  # few enough to stay in the processor's cache
_ROWS_A_STATEMENT = 250
_ROWS_A_FETCH = 500  # too few to wake Python's garbage collector


def fetched(connection: sa.Connection, query: Query, schema: pa.Schema, **bound: object) -> pa.Table:
    """Straight from the driver, which gives days as text and flags as numbers."""
    plain = {pa.date32(): pa.string(), pa.bool_(): pa.int8()}
    row = pa.struct([(column.name, plain.get(column.type, column.type)) for column in schema])
    parts = []
    with _as_ledger_errors(connection), connection.execute(query, bound) as result:
        while rows := result.cursor.fetchmany(_ROWS_A_FETCH):
            parts.append(pa.array(rows, row))
    if not parts:
        return pa.Table.from_batches([], schema)
    return pa.Table.from_struct_array(pa.chunked_array(parts, row).combine_chunks()).cast(schema)


def merge(connection: sa.Connection, table: sa.Table, rows: pa.Table, when_new: Mapping[str, object]) -> None:
    """Inserts the new rows, with the further columns `when_new`, and updates those that differ. Rows have an `id`."""
    if not len(rows):
        return
    cells, shared = _apart(rows)
    compared = [name for name in (*cells.column_names, *shared) if name != "id"]
    shared |= {name: as_stored(value) for name, value in when_new.items()}
    if connection.dialect.name == "postgresql":
        _merge_in_postgres(connection, table, cells, shared, compared)
    else:
        _merge_in_sqlite(connection, table, cells, shared, compared)


@contextmanager
def staged(connection: sa.Connection, like: sa.Table, rows: pa.Table) -> Iterator[sa.Table]:
    """The rows in a temporary table. They have an `id`, and their fields are columns of `like`."""
    columns = [sa.Column(name, like.c[name].type, primary_key=name == "id") for name in rows.column_names]
    table = sa.Table(f"staged_{like.name}", sa.MetaData(), *columns, prefixes=["temporary"])
    table.create(connection)
    if connection.dialect.name == "postgresql":
        _copy(connection, table, rows)
    else:
        merge(connection, table, rows, {})
    yield table
    table.drop(connection)  # after an error, the rollback does


def _apart(rows: pa.Table) -> tuple[pa.Table, dict[str, Any]]:
    """Handing over cells is most of the cost, so a value that every row has is handed over once."""
    rows = rows.rename_columns(list(map(stored_name, rows.column_names)))
    constant = [name for name in rows.column_names if name != "id" and is_constant(rows[name])]
    shared = {name: as_stored(rows[name][0].as_py()) for name in constant}
    return rows.drop_columns(constant), shared


def _merge_in_sqlite(
    connection: sa.Connection, table: sa.Table, cells: pa.Table, shared: Mapping[str, Any], compared: Sequence[str]
) -> None:
    """Many rows a statement, since starting one costs more than a row."""
    shared = {name: value for name, value in shared.items() if value is not None}  # what is left out is null
    names = ", ".join(f'"{name}"' for name in (*cells.column_names, *shared))
    changes = ", ".join(f'"{name}" = excluded."{name}"' for name in compared)
    differs = " or ".join(f'"{name}" is not excluded."{name}"' for name in compared)
    row = f"({', '.join('?' * cells.num_columns)})"

    @cache
    def statement(count: int) -> str:
        # `or fail` spares a journal for each statement: an error rolls the whole transaction back anyway.
        # `where true` tells `on conflict` from a join's `on`.
        return f"""
            insert or fail into {table.name} ({names})
            select *{", ?" * len(shared)} from (values {", ".join([row] * count)}) where true
            on conflict (id) do update set {changes} where {differs}"""

    def bindings(batch: pa.RecordBatch) -> list[tuple[str, list[Any]]]:
        rows = np.stack([_cells(column, without_nul=False) for column in batch.columns], axis=1)
        parts = (rows[start : start + _ROWS_A_STATEMENT] for start in range(0, len(rows), _ROWS_A_STATEMENT))
        return [(statement(len(some)), [*shared.values(), *some.ravel().tolist()]) for some in parts]

    driver: Any = connection.connection.driver_connection
    if not connection.in_transaction():
        connection.begin()
    with _as_ledger_errors(connection):
        for ready in one_ahead(bindings, cells.to_batches(_ROWS_AT_ONCE)):
            for sql, bound in ready:
                driver.execute(sql, bound)


def _merge_in_postgres(
    connection: sa.Connection, table: sa.Table, cells: pa.Table, shared: Mapping[str, Any], compared: Sequence[str]
) -> None:
    constants = [sa.cast(value, table.c[name].type) for name, value in shared.items()]
    with staged(connection, table, cells) as rows:
        insert = insert_of(connection)(table).from_select([*cells.column_names, *shared], sa.select(rows, *constants))
        changes = {name: insert.excluded[name] for name in compared}
        differs = sa.or_(*(table.c[name].is_distinct_from(new) for name, new in changes.items()))
        connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes, where=differs))


def _copy(connection: sa.Connection, table: sa.Table, rows: pa.Table) -> None:
    driver: Any = connection.connection.driver_connection
    with _as_ledger_errors(connection), driver.cursor() as cursor, cursor.copy(f"copy {table.name} from stdin") as copy:
        for batch in rows.to_batches(_ROWS_AT_ONCE):
            for row in zip(*(_cells(column, without_nul=True) for column in batch.columns), strict=True):
                copy.write_row(row)
    connection.exec_driver_sql(f"analyze {table.name}")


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
