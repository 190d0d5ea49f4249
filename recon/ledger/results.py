"""What runs have found, in bulk: findings and queued messages."""

from collections.abc import Collection, Iterator
from datetime import date
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.ledger.bulk import fetched, merge, staged
from recon.ledger.findings import IS_UNSEEN, STANDING, change_state
from recon.ledger.rows import IDS, MOST_BOUND, OWNER, Query, chunks, on_days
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
_IS_VERDICT = ~IS_UNSEEN & (findings.c.kind != Kind.STUCK.value)  # that is a flow's to find, beside the key's verdict
_STANDING = sa.select(*(findings.c[name] for name in STANDING_FINDINGS.names[:-1]))
_STANDING = _STANDING.where(STANDING, _IS_VERDICT, ~findings.c.pruned)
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
    merge(connection, findings, unpruned, when_new={"interface_id": interface_id, **first})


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
    merge(connection, queue, messages, when_new={"interface_id": interface_id})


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
