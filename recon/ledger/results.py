"""What runs have found, in bulk: findings and queued messages."""

from collections.abc import Collection, Iterator
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.bulk import fetched, merge, staged
from recon.ledger.findings import IS_UNSEEN, STANDING, change_state
from recon.ledger.rows import MOST_BOUND, Query, chunks, on_days
from recon.ledger.tables import findings, queue
from recon.model.ids import finding_id
from recon.model.run import Moment, Review
from recon.model.vocabulary import UNSEEN, FindingState, Kind

# A closed finding opens again when one of these changes.
_SUBSTANCE = ("bookings", "sent_value", "booked_value", "lines", "differences")
_VERDICTS = [kind for kind in Kind if kind not in UNSEEN]
STANDING_FINDINGS = pa.schema(
    dict.fromkeys(("id", "key", "kind", "state"), pa.string())
    | dict.fromkeys(("first_day", "last_day"), pa.date32())
    | {"first_at": pa.int64(), "reviewed": pa.bool_()}
)


def standing_findings(
    connection: sa.Connection, interface_id: str, review: Review, others_too: bool = False
) -> pa.Table:
    """The open and the closed findings about keys, less the pruned ones. Those under review are `reviewed`."""
    is_verdict = findings.c.kind != Kind.STUCK.value  # that is a flow's to find, beside the key's verdict
    chosen = STANDING, ~IS_UNSEEN, is_verdict, ~findings.c.pruned
    columns = [findings.c[name] for name in STANDING_FINDINGS.names[:-1]]
    if others_too:
        query = sa.select(*columns, sa.case((on_days(findings.c.day, review.whole_days), 1), else_=0))
        return fetched(connection, query.where(findings.c.interface_id == interface_id, *chosen), STANDING_FINDINGS)
    query = sa.select(*columns, sa.literal(1)).where(*chosen)
    parts = _under_review(findings, interface_id, review)
    return pa.concat_tables(fetched(connection, query.where(part), STANDING_FINDINGS) for part in parts)


def save_findings(connection: sa.Connection, interface_id: str, moment: Moment, found: pa.Table) -> None:
    if not len(found):
        return
    resting = found.filter(pc.is_in(found["id"], _resting_ids(connection, interface_id, found["id"])))
    if len(resting):
        with staged(connection, findings, resting) as rows:
            _bring_back(connection, moment, rows)
    first = {"state": FindingState.OPEN, "first_seen": moment.clock, "first_run": moment.run}
    unpruned = found.append_column("pruned", pa.repeat(False, len(found)))
    merge(connection, findings, unpruned, when_new={"interface_id": interface_id, **first})


def _resting_ids(connection: sa.Connection, interface_id: str, among: pa.ChunkedArray) -> pa.Array:
    """Of the healed and the closed findings, at least those `among` these ids."""
    few = len(among) <= MOST_BOUND
    chosen = findings.c.id.in_(among.to_pylist()) if few else findings.c.interface_id == interface_id
    resting = findings.c.state.in_([FindingState.HEALED.value, FindingState.CLOSED.value])
    return _ids(connection, sa.select(findings.c.id).where(chosen, resting))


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
    for part in _under_review(queue, interface_id, review):
        stored = _ids(connection, sa.select(queue.c.id).where(part))
        gone = stored.filter(pc.invert(pc.is_in(stored, messages["id"]))) if len(stored) else stored
        for chunk in chunks(gone.to_pylist()):
            connection.execute(queue.delete().where(queue.c.id.in_(chunk)))
    merge(connection, queue, messages, when_new={"interface_id": interface_id})


def empty_queue(connection: sa.Connection, interface_id: str, days: Collection[date]) -> None:
    connection.execute(queue.delete().where(queue.c.interface_id == interface_id, on_days(queue.c.day, days)))


def _under_review(table: sa.Table, interface_id: str, review: Review) -> Iterator[sa.ColumnElement[bool]]:
    """In parts that share no row."""
    yield (table.c.interface_id == interface_id) & on_days(table.c.day, review.whole_days)
    for ids in chunks(finding_id(interface_id, kind, key) for key in review.keys for kind in _VERDICTS):
        yield table.c.id.in_(ids) & on_days(table.c.day, review.days_of_keys)


def _ids(connection: sa.Connection, query: Query) -> pa.Array:
    return fetched(connection, query, pa.schema({"id": pa.string()}))["id"].combine_chunks()
