"""What runs have found, in bulk: findings and queued messages."""

from collections.abc import Collection
from datetime import date

import pyarrow as pa
import sqlalchemy as sa

from recon.ledger.bulk import merge, staged
from recon.ledger.findings import IS_UNSEEN, STANDING, change_state
from recon.ledger.rows import on_days
from recon.ledger.tables import findings, queue
from recon.model.run import Moment
from recon.model.vocabulary import FindingState, Kind

# A closed finding opens again when one of these changes.
_SUBSTANCE = ("bookings", "sent_value", "booked_value", "lines", "differences")
_ROWS_AT_ONCE = 50_000
STANDING_FINDINGS = pa.schema(
    dict.fromkeys(("id", "key", "kind", "state"), pa.string())
    | dict.fromkeys(("first_day", "last_day"), pa.date32())
    | {"first_at": pa.int64(), "reviewed": pa.bool_()}
)


def standing_findings(
    connection: sa.Connection, interface_id: str, days: Collection[date], others_too: bool = False
) -> pa.Table:
    """The open and the closed findings about keys on these days, which are `reviewed`. Less the pruned ones."""
    reviewed = on_days(findings.c.day, days)
    chosen = findings.c.interface_id == interface_id, STANDING, ~IS_UNSEEN, sa.true() if others_too else reviewed
    is_verdict = findings.c.kind != Kind.STUCK.value  # that is a flow's to find, beside the key's verdict
    columns = [*(findings.c[name] for name in STANDING_FINDINGS.names[:-1]), sa.case((reviewed, 1), else_=0)]
    query = sa.select(*columns).where(*chosen, is_verdict, ~findings.c.pruned)
    parts = [STANDING_FINDINGS.empty_table()]
    for rows in connection.execute(query).partitions(_ROWS_AT_ONCE):
        arrays = [pa.array(cells) for cells in zip(*rows, strict=True)]
        parts.append(pa.table(arrays, STANDING_FINDINGS.names).cast(STANDING_FINDINGS))
    return pa.concat_tables(parts)


def save_findings(connection: sa.Connection, interface_id: str, moment: Moment, found: pa.Table) -> None:
    if not len(found):
        return
    with staged(connection, findings, found.append_column("pruned", pa.repeat(False, len(found)))) as rows:
        _bring_back(connection, interface_id, moment, rows)
        first = {"state": FindingState.OPEN, "first_seen": moment.clock, "first_run": moment.run}
        merge(connection, findings, rows, when_new={"interface_id": interface_id, **first})


def _bring_back(connection: sa.Connection, interface_id: str, moment: Moment, rows: sa.Subquery) -> None:
    """Of the healed and the closed findings, those that are found again."""
    changed = _has_changed(rows)
    healed = findings.c.state == FindingState.HEALED.value
    # A message that was called off stays so, even if it was pending for a while in between.
    called_off = (findings.c.kind == Kind.MISSING.value) & findings.c.closed_at.is_not(None)
    resting = findings.c.state.in_([FindingState.HEALED.value, FindingState.CLOSED.value])
    again = sa.select(findings.c.id).join(rows, rows.c.id == findings.c.id)
    again = again.where(findings.c.interface_id == interface_id, resting).order_by(findings.c.id)
    to_open = list(connection.scalars(again.where(changed | (healed & ~called_off))))
    to_close = list(connection.scalars(again.where(~changed, healed, called_off)))
    change_state(connection, to_open, FindingState.OPEN, moment)
    change_state(connection, to_close, FindingState.CLOSED, moment)


def _has_changed(rows: sa.Subquery) -> sa.ColumnElement[bool]:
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


def replace_queue(connection: sa.Connection, interface_id: str, messages: pa.Table, days: Collection[date]) -> None:
    """`messages` are all that these days have."""
    on_these_days = queue.delete().where(queue.c.interface_id == interface_id, on_days(queue.c.day, days))
    if not len(messages):
        connection.execute(on_these_days)
        return
    with staged(connection, queue, messages) as rows:
        connection.execute(on_these_days.where(~sa.exists().where(rows.c.id == queue.c.id)))
        merge(connection, queue, rows, when_new={"interface_id": interface_id})
