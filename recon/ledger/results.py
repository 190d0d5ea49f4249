"""What runs have found, in bulk: findings and queued messages."""

from collections.abc import Collection
from datetime import date

import pyarrow as pa
import sqlalchemy as sa

from recon.ledger.bulk import fetched, merge, staged
from recon.ledger.findings import IS_UNSEEN, STANDING, change_state
from recon.ledger.rows import chunks, on_days
from recon.ledger.tables import findings, queue
from recon.model.run import Moment
from recon.model.vocabulary import FindingState, Kind

# A closed finding opens again when one of these changes.
_SUBSTANCE = ("bookings", "sent_value", "booked_value", "lines", "differences")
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
    return fetched(connection, query, STANDING_FINDINGS)


def finding_digests(connection: sa.Connection, interface_id: str, days: Collection[date]) -> pa.Table:
    """Of the open and the closed findings on these days, less the pruned ones."""
    chosen = findings.c.interface_id == interface_id, STANDING, on_days(findings.c.day, days), ~findings.c.pruned
    return fetched(connection, sa.select(findings.c.digest).where(*chosen), pa.schema({"digest": pa.int64()}))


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


def queue_digests(connection: sa.Connection, interface_id: str, days: Collection[date]) -> pa.Table:
    query = sa.select(queue.c.id, queue.c.digest).where(
        queue.c.interface_id == interface_id, on_days(queue.c.day, days)
    )
    return fetched(connection, query, pa.schema({"id": pa.string(), "digest": pa.int64()}))


def save_queue(connection: sa.Connection, interface_id: str, messages: pa.Table) -> None:
    if len(messages):
        with staged(connection, queue, messages) as rows:
            merge(connection, queue, rows, when_new={"interface_id": interface_id})


def remove_from_queue(connection: sa.Connection, ids: Collection[str]) -> None:
    for chunk in chunks(ids):
        connection.execute(queue.delete().where(queue.c.id.in_(chunk)))


def empty_queue(connection: sa.Connection, interface_id: str, days: Collection[date]) -> None:
    connection.execute(queue.delete().where(queue.c.interface_id == interface_id, on_days(queue.c.day, days)))
