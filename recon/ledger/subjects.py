"""What the ledger knows about which events are judged as one."""

from collections.abc import Collection, Iterable
from datetime import date

import sqlalchemy as sa

from recon.ledger.findings import IS_UNSEEN
from recon.ledger.records import all_records
from recon.ledger.rows import OWNER, chunks
from recon.ledger.tables import decisions, findings, queue
from recon.model.decision import PAIRING, DecisionKind
from recon.model.finding import Finding
from recon.model.keys import AND, MADE_UP, USED_ON, Pair, group_subject, members_of
from recon.model.vocabulary import Kind

_PAIRINGS = (
    sa.select(decisions.c.subject, decisions.c.action)
    .where(decisions.c.interface_id == OWNER, decisions.c.action.in_(PAIRING))
    .order_by(decisions.c.id)
)


def pairs_of(connection: sa.Connection, interface_id: str) -> list[Pair]:
    """Those that were made and not undone. An `unpair` has the subject of its `pair`."""
    newest = dict(connection.execute(_PAIRINGS, {"owner": interface_id}).all())
    standing = sorted(subject for subject, action in newest.items() if action == DecisionKind.PAIR)
    days = _keyless_days(connection, interface_id) if any(MADE_UP in subject for subject in standing) else {}
    return [
        Pair(tuple(members), tuple(days[member] for member in members if member in days))
        for members in map(members_of, standing)
    ]


def _keyless_days(connection: sa.Connection, interface_id: str) -> dict[str, date]:
    keyless = findings.c.interface_id == interface_id, findings.c.kind == Kind.NO_KEY.value
    rows = connection.execute(sa.select(findings.c.key, findings.c.day).where(*keyless))
    return {key: date.fromisoformat(day) for key, day in rows}


def found_before_reuse(connection: sa.Connection, interface_id: str) -> list[tuple[str, int]]:
    """The key and a time of each message that had a finding, or was paired, before `key_reuse_after` was set."""
    own = findings.c.interface_id == interface_id, findings.c.attempts > 0, ~findings.c.key.contains(USED_ON)
    found = dict(connection.execute(sa.select(findings.c.key, findings.c.first_at).where(*own)).all())
    is_pair = decisions.c.interface_id == interface_id, decisions.c.action == DecisionKind.PAIR.value
    pairs = connection.execute(sa.select(decisions.c.subject, decisions.c.at).where(*is_pair).order_by(decisions.c.id))
    paired = {key: at for subject, at in pairs for key in members_of(subject) if USED_ON not in key}
    return sorted((paired | found).items())


def subject_with_id(connection: sa.Connection, interface_id: str, id_: str) -> str | None:
    """Of a finding or a queued message. Lines and gaps have none."""
    found = sa.select(findings.c.key).where(findings.c.id == id_, findings.c.interface_id == interface_id, ~IS_UNSEEN)
    queued = sa.select(queue.c.key).where(queue.c.id == id_, queue.c.interface_id == interface_id)
    return connection.scalar(sa.union(found, queued))


def known_groups(connection: sa.Connection, interface_id: str) -> list[str]:
    """Those that are paired, or have had a finding."""
    query = sa.select(findings.c.key).where(findings.c.interface_id == interface_id, findings.c.key.contains(AND))
    paired = (group_subject(pair.members) for pair in pairs_of(connection, interface_id))
    return sorted({*connection.scalars(query), *paired})


def findings_about(connection: sa.Connection, interface_id: str, subjects: Collection[str]) -> list[Finding]:
    chosen = findings.c.interface_id == interface_id, findings.c.key.in_(subjects), ~IS_UNSEEN
    return all_records(connection, Finding, sa.select(findings).where(*chosen).order_by(findings.c.day, findings.c.id))


def take_out_of_queue(connection: sa.Connection, interface_id: str, keys: Iterable[str]) -> set[date]:
    """Returns the days of the messages that were in it."""
    days: set[str] = set()
    for chunk in chunks(keys):
        delete = queue.delete().where(queue.c.interface_id == interface_id, queue.c.key.in_(chunk))
        days.update(connection.scalars(delete.returning(queue.c.day)))
    return set(map(date.fromisoformat, days))
