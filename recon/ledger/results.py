"""Writes what a run has found: findings and queued messages, in bulk."""

from collections.abc import Collection
from datetime import date

import pyarrow as pa
import sqlalchemy as sa

from recon.ledger.bulk import merge, staged
from recon.ledger.findings import STANDING, change_state
from recon.ledger.rows import on_days
from recon.ledger.tables import findings, queue
from recon.model.run import Moment
from recon.model.vocabulary import FindingState, Kind

# A closed finding opens again when one of these changes.
_SUBSTANCE = ("bookings", "sent_value", "booked_value", "lines")
_IS_LINE = findings.c.kind == Kind.UNREADABLE.value


def save_key_findings(
    connection: sa.Connection, interface_id: str, moment: Moment, found: pa.Table, days: Collection[date]
) -> list[str]:
    """Returns the ids of those that stood on these days and are not among `found`."""
    judged = on_days(findings.c.day, days) & ~_IS_LINE & ~findings.c.pruned
    return _save(connection, interface_id, moment, found, judged)


def save_line_findings(
    connection: sa.Connection, interface_id: str, moment: Moment, found: pa.Table, start: date, first: date, last: date
) -> list[str]:
    """The same for lines and files, from `first` to `last`. From the `start`, also for the open ones before it."""
    in_range = findings.c.last_day >= first.isoformat()
    if first == start:
        in_range |= findings.c.state == FindingState.OPEN.value
    judged = _IS_LINE & in_range & (findings.c.first_day <= last.isoformat())
    return _save(connection, interface_id, moment, found, judged)


def _save(
    connection: sa.Connection, interface_id: str, moment: Moment, found: pa.Table, judged: sa.ColumnElement[bool]
) -> list[str]:
    found = found.append_column("pruned", pa.repeat(False, len(found)))
    standing = sa.select(findings.c.id).where(findings.c.interface_id == interface_id, STANDING, judged)
    if not len(found):
        return list(connection.scalars(standing.order_by(findings.c.id)))
    with staged(connection, findings, found) as rows:
        absent = standing.where(~sa.exists().where(rows.c.id == findings.c.id))
        gone = list(connection.scalars(absent.order_by(findings.c.id)))
        _bring_back(connection, interface_id, moment, rows)
        first = {"state": FindingState.OPEN, "first_seen": moment.clock, "first_run": moment.run}
        merge(connection, findings, rows, when_new={"interface_id": interface_id, **first})
    return gone


def _bring_back(connection: sa.Connection, interface_id: str, moment: Moment, rows: sa.Subquery) -> None:
    """Of the healed and the closed findings, those that are found again."""
    changed = sa.or_(*(findings.c[name].is_distinct_from(rows.c[name]) for name in _SUBSTANCE if name in rows.c))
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


def replace_queue(connection: sa.Connection, interface_id: str, messages: pa.Table, days: Collection[date]) -> None:
    """`messages` are all that these days have."""
    on_these_days = queue.delete().where(queue.c.interface_id == interface_id, on_days(queue.c.day, days))
    if not len(messages):
        connection.execute(on_these_days)
        return
    with staged(connection, queue, messages) as rows:
        connection.execute(on_these_days.where(~sa.exists().where(rows.c.id == queue.c.id)))
        merge(connection, queue, rows, when_new={"interface_id": interface_id})
