"""What runs have found, in bulk: findings and queued messages."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.findings import IS_ABOUT_SOURCE, IS_EXISTING, change_state
from recon.ledger.rows import IDS, MOST_BOUND, OWNER, Query, as_stored, chunks, insert_of, on_days
from recon.ledger.tables import findings, queue
from recon.model.keys import finding_id
from recon.model.run import Moment, Review
from recon.model.vocabulary import UNSEEN, FindingState, Kind
from recon.support.arrays import is_constant

# Brings a million rows from an Arrow table into the ledger, which compares and writes them, and back.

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


def upsert(connection: sa.Connection, table: sa.Table, rows: pa.Table, when_new: Mapping[str, object]) -> None:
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
        upsert(connection, table, rows, {})
    yield table
    table.drop(connection)  # after an error, the rollback does


def _apart(rows: pa.Table) -> tuple[pa.Table, dict[str, Any]]:
    """Handing over cells is most of the cost, so a value that every row has is handed over once."""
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
        for ready in map(bindings, cells.to_batches(_ROWS_AT_ONCE)):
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


# What runs have found, in bulk: findings and queued messages.

# A closed finding opens again when one of these changes.
_SUBSTANCE = ("bookings", "sent_value", "booked_value", "lines", "differences")
_VERDICTS = [kind for kind in Kind if kind not in UNSEEN]
STANDING_FINDINGS = pa.schema(
    dict.fromkeys(("id", "key", "kind", "state"), pa.string())
    | dict.fromkeys(("first_day", "last_day"), pa.date32())
    | {"first_at": pa.int64(), "reviewed": pa.bool_()}
)
_IS_VERDICT = ~IS_ABOUT_SOURCE & (
    findings.c.kind != Kind.STUCK.value
)  # that is a flow's to find, beside the key's verdict
_STANDING = sa.select(*(findings.c[name] for name in STANDING_FINDINGS.names[:-1]))
_STANDING = _STANDING.where(IS_EXISTING, _IS_VERDICT, ~findings.c.pruned)
_REVIEWED = _STANDING.add_columns(sa.literal(1))
_RESTING = sa.select(findings.c.id).where(findings.c.state.in_([FindingState.HEALED.value, FindingState.CLOSED.value]))
_OWN_RESTING, _RESTING_AMONG = _RESTING.where(findings.c.interface_id == OWNER), _RESTING.where(findings.c.id.in_(IDS))
_ID_COLUMN = pa.schema({"id": pa.string()})
_QUEUED = sa.select(queue.c.id)


def standing_findings(
    connection: sa.Connection, interface_id: str, review: Review, others_too: bool = False
) -> pa.Table:
    """The open and the closed findings about keys, less the pruned ones. Those under review are `reviewed`."""
    if others_too:
        query = _STANDING.add_columns(sa.case((on_days(findings.c.day, review.whole_days), 1), else_=0))
        return fetched(connection, query.where(findings.c.interface_id == interface_id), STANDING_FINDINGS)
    parts = _under_review(_REVIEWED, findings, interface_id, review)
    return pa.concat_tables(fetched(connection, part, STANDING_FINDINGS, owner=interface_id) for part in parts)


def save_findings(connection: sa.Connection, interface_id: str, moment: Moment, found: pa.Table) -> None:
    if not len(found):
        return
    resting_ids = _resting_ids(connection, interface_id, found["id"])
    if len(resting_ids) and len(resting := found.filter(pc.is_in(found["id"], resting_ids))):
        with staged(connection, findings, resting) as rows:
            _bring_back(connection, moment, rows)
    first = {"state": FindingState.OPEN, "first_seen": moment.clock, "first_run": moment.run}
    unpruned = found.append_column("pruned", pa.repeat(False, len(found)))
    upsert(connection, findings, unpruned, when_new={"interface_id": interface_id, **first})


def _resting_ids(connection: sa.Connection, interface_id: str, among: pa.ChunkedArray) -> pa.Array:
    """Of the healed and the closed findings, at least those `among` these ids."""
    if len(among) <= MOST_BOUND:
        return _ids(connection, _RESTING_AMONG, ids=among.to_pylist())
    return _ids(connection, _OWN_RESTING, owner=interface_id)


def _bring_back(connection: sa.Connection, moment: Moment, rows: sa.Table) -> None:
    """`rows` are healed or closed findings that were found again."""
    changed = _has_changed(rows)
    healed = findings.c.state == FindingState.HEALED.value
    # A message that was called off stays so, even if it was pending for a while in between.
    called_off = (findings.c.kind == Kind.MISSING.value) & findings.c.closed_at.is_not(None)
    again = sa.select(findings.c.id).join(rows, rows.c.id == findings.c.id).order_by(findings.c.id)
    to_open = list(connection.scalars(again.where(changed | (healed & ~called_off))))
    to_close = list(connection.scalars(again.where(~changed, healed, called_off)))
    change_state(connection, to_open, FindingState.OPEN, moment)
    change_state(connection, to_close, FindingState.CLOSED, moment)


def _has_changed(rows: sa.Table) -> sa.ColumnElement[bool]:
    def differs(*names: str) -> sa.ColumnElement[bool]:
        return sa.or_(
            sa.false(), *(findings.c[name].is_distinct_from(rows.c[name]) for name in names if name in rows.c)
        )

    # A state that was called off in the queue was closed without what the receiver has.
    still_called_off = (findings.c.bookings == 0) & ~differs("sent_value", "day", "attempts")
    # With nothing to compare, each update is another state.
    another_update = findings.c.differences.is_(None) & differs("first_at")
    as_outdated = ~still_called_off & (differs(*_SUBSTANCE) | another_update)
    is_outdated = findings.c.kind == Kind.OUTDATED.value
    return (is_outdated & as_outdated) | (~is_outdated & differs(*_SUBSTANCE))


def replace_queue(connection: sa.Connection, interface_id: str, review: Review, messages: pa.Table) -> None:
    """`messages` take the place of those under review."""
    for part in _under_review(_QUEUED, queue, interface_id, review):
        stored = _ids(connection, part, owner=interface_id)
        gone = stored.filter(pc.invert(pc.is_in(stored, messages["id"]))) if len(stored) else stored
        for chunk in chunks(gone.to_pylist()):
            connection.execute(queue.delete().where(queue.c.id.in_(chunk)))
    upsert(connection, queue, messages, when_new={"interface_id": interface_id})


def empty_queue(connection: sa.Connection, interface_id: str, days: Collection[date]) -> None:
    connection.execute(queue.delete().where(queue.c.interface_id == interface_id, on_days(queue.c.day, days)))


def _under_review(query: Query, table: sa.Table, interface_id: str, review: Review) -> Iterator[Query]:
    """In parts that share no row."""
    yield _of_days(query, table, review.whole_days)
    for ids in chunks(finding_id(interface_id, kind, key) for key in review.keys for kind in _VERDICTS):
        yield query.where(table.c.id.in_(ids), on_days(table.c.day, review.days_of_keys))


@lru_cache
def _of_days(query: Query, table: sa.Table, days: frozenset[date]) -> Query:
    return query.where(table.c.interface_id == OWNER, on_days(table.c.day, days))


def _ids(connection: sa.Connection, query: Query, **bound: object) -> pa.Array:
    return fetched(connection, query, _ID_COLUMN, **bound)["id"].combine_chunks()
