"""What the ledger knows about which events are judged as one."""

from datetime import date

import sqlalchemy as sa

from recon.ledger.tables import decisions, findings
from recon.model.decision import DecisionKind
from recon.model.keys import MADE_UP, USED_ON, Pair, members_of
from recon.model.vocabulary import Kind


def pairs_of(connection: sa.Connection, interface_id: str) -> list[Pair]:
    """Those that were made and not undone. An `unpair` has the subject of its `pair`."""
    is_pairing = decisions.c.action.in_([DecisionKind.PAIR.value, DecisionKind.UNPAIR.value])
    query = sa.select(decisions.c.subject, decisions.c.action).where(decisions.c.interface_id == interface_id)
    newest = dict(connection.execute(query.where(is_pairing).order_by(decisions.c.id)).all())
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
    """The key and first attempt of each message that had a finding before `key_reuse_after` was set."""
    own = findings.c.interface_id == interface_id, findings.c.attempts > 0, ~findings.c.key.contains(USED_ON)
    query = sa.select(findings.c.key, findings.c.first_at).distinct().where(*own)
    return [(key, first_at) for key, first_at in connection.execute(query)]
