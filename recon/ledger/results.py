"""What runs have found, in bulk: findings and queued messages."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from functools import cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.findings import IS_ABOUT_SOURCE, IS_EXISTING, change_state
from recon.ledger.rows import as_stored, insert_of, on_days
from recon.ledger.tables import findings, queue
from recon.model.run import Moment
from recon.model.vocabulary import BESIDE_VERDICT, FindingState, Kind, Outcome

_ROWS_AT_ONCE = 2000  # few enough to stay in the processor's cache

# A closed finding opens again when one of these changes.
_SUBSTANCE = ("bookings", "sent_value", "booked_value", "lines", "differences")
EXISTING_FINDINGS = pa.schema(
    dict.fromkeys(("id", "key", "kind", "state"), pa.string())
    | dict.fromkeys(("first_day", "last_day"), pa.date32())
    | {"first_at": pa.int64(), "reviewed": pa.bool_()}
)
_IS_VERDICT = ~IS_ABOUT_SOURCE & findings.c.kind.not_in([kind.value for kind in BESIDE_VERDICT])
_EXISTING = sa.select(*(findings.c[name] for name in EXISTING_FINDINGS.names if name != "reviewed"))
_EXISTING = _EXISTING.where(IS_EXISTING, ~findings.c.pruned)


def existing_findings(
    connection: sa.Connection,
    interface_id: str,
    reviewed: Collection[date],
    others_too: bool = False,
    kind: Kind | None = None,
) -> pa.Table:
    """The open and the closed verdicts, or findings of `kind`, less the pruned ones. These days' are `reviewed`."""
    is_reviewed = on_days(findings.c.day, reviewed)
    query = _EXISTING.add_columns(sa.case((is_reviewed, 1), else_=0)).where(findings.c.interface_id == interface_id)
    query = query.where(findings.c.kind == kind.value if kind else _IS_VERDICT)
    return as_table(connection.execute(query if others_too else query.where(is_reviewed)), EXISTING_FINDINGS)


def as_table(result: sa.CursorResult[Any], schema: pa.Schema) -> pa.Table:
    stored_as = {pa.date32(): pa.string(), pa.bool_(): pa.int8()}
    row = pa.struct([(column.name, stored_as.get(column.type, column.type)) for column in schema])
    parts = [pa.array(map(tuple, rows), row, size=len(rows)) for rows in result.partitions(_ROWS_AT_ONCE)]
    return pa.Table.from_struct_array(pa.chunked_array(parts, row).combine_chunks()).cast(schema)


def save_findings(connection: sa.Connection, interface_id: str, moment: Moment, found: pa.Table) -> None:
    """`found` has columns of the findings' table, with the `id`."""
    if not len(found):
        return
    first = {"state": FindingState.OPEN.value, "first_seen": moment.clock, "first_run": moment.run}
    with staged(connection, findings, found.append_column("pruned", pa.repeat(False, len(found)))) as rows:
        _bring_back(connection, moment, rows)
        _upsert(connection, findings, rows, when_new={"interface_id": interface_id, **first})


def replace_queue(connection: sa.Connection, interface_id: str, days: Collection[date], messages: pa.Table) -> None:
    """`messages` take the place of those of these days."""
    gone = queue.delete().where(queue.c.interface_id == interface_id, on_days(queue.c.day, days))
    if not len(messages):
        connection.execute(gone)
        return
    with staged(connection, queue, messages) as rows:
        connection.execute(gone.where(~sa.exists().where(rows.c.id == queue.c.id)))
        _upsert(connection, queue, rows, when_new={"interface_id": interface_id})


def _bring_back(connection: sa.Connection, moment: Moment, rows: sa.Table) -> None:
    """Those of the `rows` that were healed or closed are open again, if they must be."""
    changed = _has_changed(rows)
    healed = findings.c.state == FindingState.HEALED.value
    # A message that was called off stays so, even if it was pending for a while in between.
    called_off = (findings.c.kind == Kind.MISSING.value) & findings.c.closed_at.is_not(None)
    stays_closed = ~changed & called_off & findings.c.reopen_on.is_(None)  # a closing that ends may have ended
    again = sa.select(rows.c.id, stays_closed).join(findings, rows.c.id == findings.c.id)
    again = again.where(findings.c.state != FindingState.OPEN.value, changed | healed).order_by(rows.c.id)
    found = connection.execute(again).all()
    change_state(connection, [id_ for id_, is_closed in found if not is_closed], FindingState.OPEN, moment)
    change_state(connection, [id_ for id_, is_closed in found if is_closed], FindingState.CLOSED, moment)


def _has_changed(rows: sa.Table) -> sa.ColumnElement[bool]:
    def differs(*names: str) -> sa.ColumnElement[bool]:
        return sa.or_(
            sa.false(), *(findings.c[name].is_distinct_from(rows.c[name]) for name in names if name in rows.c)
        )

    # A state that was called off in the queue was closed without what the receiver has.
    closed_early = (findings.c.kind == Kind.OUTDATED.value) & (findings.c.bookings == 0) & ~differs("sent_value")
    another_row_left = (findings.c.kind == Kind.VANISHED.value) & differs("first_at")
    changed = another_row_left | (~closed_early & differs(*_SUBSTANCE))
    return changed | _was_sent_anew(rows) if "sendings" in rows.c else changed


def _was_sent_anew(rows: sa.Table) -> sa.ColumnElement[bool]:
    """`sendings` counts a subject's contents and successes, so a failed retry leaves it as it is."""
    had_failed = sa.exists().where(queue.c.id == findings.c.id, queue.c.outcome == Outcome.FAILED.value)
    seen = sa.case(
        (findings.c.pruned, 1),  # all that is logged now is new, and one content may be the old one
        (findings.c.sendings.is_not(None), findings.c.sendings),
        # An earlier release did not count them. Without a further attempt, nothing is new.
        (rows.c.attempts > findings.c.attempts, sa.case((had_failed, 1), else_=2)),
    )
    # Where a new success takes the place of an old one, as in a snapshot, only its time tells.
    replaced = (rows.c.succeeded_at > findings.c.succeeded_at) & (rows.c.succeeded_at > findings.c.closed_at)
    return sa.case(((rows.c.sendings > seen) | replaced, sa.true()), else_=sa.false())


def _upsert(connection: sa.Connection, table: sa.Table, rows: sa.Table, when_new: Mapping[str, object]) -> None:
    """Inserts the new rows, with the further columns `when_new`, and updates those that differ."""
    names = rows.c.keys()
    constants = [sa.literal(value, table.c[name].type) for name, value in when_new.items()]
    # Without a `where`, SQLite would take `on conflict` for a join's `on`.
    insert = insert_of(connection)(table).from_select([*names, *when_new], sa.select(rows, *constants).where(sa.true()))
    changes = {name: insert.excluded[name] for name in names if name != "id"}
    differs = sa.or_(*(table.c[name].is_distinct_from(new) for name, new in changes.items()))
    connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changes, where=differs))


@contextmanager
def staged(connection: sa.Connection, like: sa.Table, rows: pa.Table) -> Iterator[sa.Table]:
    """The rows in a temporary table, so that the database compares them. There may be a million."""
    table = _staging_table(like, tuple(rows.column_names))
    table.create(connection)
    # Handing over cells is most of the cost, and many columns are empty.
    filled = [name for name in rows.column_names if rows[name].null_count < len(rows)]
    into = f"{table.name} ({', '.join(map(connection.dialect.identifier_preparer.quote, filled))})"
    driver: Any = connection.connection.driver_connection
    try:
        if connection.dialect.name == "postgresql":
            with driver.cursor() as cursor, cursor.copy(f"copy {into} from stdin") as copy:
                for row in _tuples(rows.select(filled), nul="\ufffd"):
                    copy.write_row(row)
            connection.exec_driver_sql(f"analyze {table.name}")
        else:
            marks = ", ".join("?" * len(filled))
            driver.executemany(f"insert into {into} values ({marks})", _tuples(rows.select(filled)))
    except connection.dialect.loaded_dbapi.Error as error:
        raise sa.exc.DBAPIError(None, None, error) from error
    yield table
    table.drop(connection)  # after an error, the rollback does


@cache
def _staging_table(like: sa.Table, names: tuple[str, ...]) -> sa.Table:
    columns = [sa.Column(name, like.c[name].type, primary_key=name == "id") for name in names]
    return sa.Table(f"staged_{like.name}", sa.MetaData(), *columns, prefixes=["temporary"])


def _tuples(rows: pa.Table, nul: str | None = None) -> Iterator[tuple[object, ...]]:
    """As they are stored. `nul` stands in for the character that PostgreSQL refuses."""
    stored = pa.table([_as_stored(column.combine_chunks(), nul) for column in rows.columns], rows.column_names)
    for batch in stored.to_batches(_ROWS_AT_ONCE):
        yield from zip(*map(_cells, batch.columns), strict=True)


def _as_stored(column: pa.Array, nul: str | None) -> pa.Array:
    if pa.types.is_decimal(column.type) or pa.types.is_date(column.type):
        distinct = pc.dictionary_encode(column)
        return pa.array(as_stored(distinct.dictionary.to_pylist()), pa.string()).take(distinct.indices)
    return pc.replace_substring(column, "\x00", nul) if nul and pa.types.is_string(column.type) else column


def _cells(column: pa.Array) -> Any:
    """NumPy is several times faster, but would make floats of numbers with nulls."""
    is_safe = pa.types.is_string(column.type) or not column.null_count
    return column.to_numpy(zero_copy_only=False).tolist() if is_safe else column.to_pylist()
