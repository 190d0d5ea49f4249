"""What people have decided, which is never changed or removed, and the findings that they decide on."""

from collections.abc import Collection, Iterable
from datetime import date

import sqlalchemy as sa

from recon.ledger.rows import OWNER, all_records, as_stored, chunks, upsert
from recon.ledger.runs import UNRANGED
from recon.ledger.search import conditions
from recon.ledger.tables import alerts, decisions, findings, queue, runs
from recon.model.decision import ChosenFinding, ClosedMessage, Decision, DecisionKind, Touched
from recon.model.finding import Comment
from recon.model.keys import AND, USED_ON
from recon.model.queue import QueuedMessage
from recon.model.run import Filter
from recon.model.vocabulary import FindingState, Kind

_OWN = decisions.c.interface_id == OWNER
_CONFIRMATIONS = sa.select(decisions).where(_OWN, decisions.c.action == DecisionKind.CONFIRM.value)
# Not a pair: its findings stay open until the run, so it hides nothing.
_NEEDS_A_RUN = decisions.c.action.in_([DecisionKind.UNPAIR.value, DecisionKind.READMIT.value])
_MAY_BE_UNBOOKED = Kind.MISSING, Kind.OUTDATED, Kind.KEY_CONFLICT, Kind.VALUE_MISMATCH, Kind.NO_KEY
_NEWEST_FOR_A_RUN = sa.select(sa.func.max(decisions.c.at)).where(_OWN, _NEEDS_A_RUN)


def add(connection: sa.Connection, made: Iterable[Decision]) -> None:
    for chunk in chunks(made):
        connection.execute(decisions.insert(), as_stored(chunk))


def confirmations_of(connection: sa.Connection, interface_id: str) -> list[Decision]:
    return all_records(connection, Decision, _CONFIRMATIONS, owner=interface_id)


def closed_messages(connection: sa.Connection, except_in: Collection[str], since: int) -> list[ClosedMessage]:
    """Those that no person has reopened, less old ones that can bear on nothing that was first sent `since` then."""
    own, later = decisions.c, decisions.alias()
    undone = sa.exists().where(later.c.subject == own.subject, later.c.id > own.id)
    undone = undone.where(later.c.action == DecisionKind.REOPEN.value)
    # The finding stands in where the message was not in the queue, or was closed under an earlier release.
    last_at = sa.func.coalesce(own.last_at, findings.c.first_at)
    query = sa.select(
        *findings.c["interface_id", "key"],
        *own["wire_key", "payload_hash"],
        sa.func.coalesce(own.attempts, findings.c.attempts).label("attempts"),
        sa.func.coalesce(own.first_at, findings.c.first_at).label("first_at"),
        sa.func.coalesce(own.value, findings.c.sent_value).label("value"),
        last_at.label("last_at"),
    ).join_from(decisions, findings, own.subject == findings.c.id)
    recent = queue.c.first_at >= since
    may_bear = sa.or_(
        last_at >= since,
        findings.c.key.in_(sa.select(queue.c.key).where(recent)),
        own.wire_key.in_(sa.select(sa.func.coalesce(queue.c.wire_key, queue.c.key)).where(recent)),
        findings.c.key.contains(AND),
        findings.c.key.contains(USED_ON),
    )
    was_sent = findings.c.kind.in_([kind.value for kind in _MAY_BE_UNBOOKED]), findings.c.attempts > 0
    closed = own.action == DecisionKind.CLOSE.value, own.interface_id.not_in(list(except_in)), ~undone
    return all_records(connection, ClosedMessage, query.where(*closed, *was_sent, may_bear))


def newest_id(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(decisions.c.id))) or 0


def interfaces_after(connection: sa.Connection, decision_id: int) -> set[str | None]:
    """The ids of those that the later decisions concern."""
    return set(connection.scalars(sa.select(decisions.c.interface_id).distinct().where(decisions.c.id > decision_id)))


def touched_after(connection: sa.Connection, decision_id: int) -> list[Touched]:
    first_at = sa.func.coalesce(findings.c.first_at, queue.c.first_at).label("first_at")
    query = sa.select(
        *(decisions.c[name] for name in ("action", "interface_id", "subject")),
        sa.func.coalesce(findings.c.kind, alerts.c.summary).label("what"),
        sa.func.coalesce(findings.c.key, queue.c.key).label("key"),
        first_at,
    ).select_from(decisions)
    for table in (findings, queue, alerts):
        query = query.outerjoin(table, table.c.id == decisions.c.subject)
    query = query.where(decisions.c.id > decision_id).order_by(first_at.nulls_last(), decisions.c.id)
    return all_records(connection, Touched, query)


def await_a_run(connection: sa.Connection, interface_id: str, name: str) -> bool:
    """Whether keys were unpaired, or a file was readmitted, since the interface's last full run began."""
    newest = connection.scalar(_NEWEST_FOR_A_RUN, {"owner": interface_id})
    if newest is None:
        return False
    is_full = *UNRANGED, sa.func.coalesce(runs.c.interface, name) == name
    later = sa.exists().where(runs.c.command == "run", runs.c.committed, runs.c.started >= newest, *is_full)
    return not connection.scalar(sa.select(later))


def chosen_findings(
    connection: sa.Connection, interface_ids: Collection[str], wanted: Filter, ids: Collection[str]
) -> list[ChosenFinding]:
    """Those of the filter's days, state and kind. Any `ids` narrow them down."""
    query = sa.select(findings.c.id, findings.c.interface_id, findings.c.kind, findings.c.pruned)
    query = query.where(findings.c.interface_id.in_(interface_ids), *conditions(wanted))
    return all_records(connection, ChosenFinding, query.where(findings.c.id.in_(ids)) if ids else query)


def closed_until(connection: sa.Connection, interface_ids: Collection[str], day: date) -> list[ChosenFinding]:
    """Those whose closing has ended by this day."""
    ended = findings.c.state == FindingState.CLOSED.value, findings.c.reopen_on <= day.isoformat()
    query = sa.select(*findings.c["id", "interface_id", "kind", "pruned"])
    return all_records(connection, ChosenFinding, query.where(findings.c.interface_id.in_(interface_ids), *ended))


def assign(connection: sa.Connection, ids: Iterable[str], assignee: str | None) -> None:
    for chunk in chunks(ids):
        connection.execute(findings.update().where(findings.c.id.in_(chunk)).values(assignee=assignee))


def add_comment(connection: sa.Connection, ids: Iterable[str], comment: Comment) -> None:
    update = findings.update().where(findings.c.id == sa.bindparam("which")).values(comments=sa.bindparam("thread"))
    added = as_stored(comment)
    for chunk in chunks(ids):
        earlier = connection.execute(sa.select(findings.c.id, findings.c.comments).where(findings.c.id.in_(chunk)))
        connection.execute(update, [{"which": id_, "thread": [*(thread or ()), added]} for id_, thread in earlier])


def open_findings_early(connection: sa.Connection, messages: Iterable[QueuedMessage], at: int) -> None:
    """Gives each queued message its finding, unless that is open already."""
    is_open = findings.c.state == FindingState.OPEN.value
    for chunk in chunks(messages):
        among = findings.c.id.in_([message.id for message in chunk])
        already = set(connection.scalars(sa.select(findings.c.id).where(among, is_open)))
        upsert(connection, findings, [_as_missing(message, at) for message in chunk if message.id not in already])


def _as_missing(message: QueuedMessage, at: int) -> dict[str, object]:
    """Only the columns that the queue knows, so that a healed finding keeps its others."""
    day = message.day.isoformat()
    return {
        "id": message.id,
        "interface_id": message.interface_id,
        "kind": message.kind.value,
        "state": FindingState.OPEN.value,
        "key": message.key,
        "day": day,
        "first_day": day,
        "last_day": day,
        "first_at": message.first_at,
        "attempts": message.attempts,
        "sendings": message.sendings,
        "bookings": 0,
        "sent_value": as_stored(message.value),
        "sent_currency": message.currency,
        "first_seen": at,
        "pruned": False,
    }
