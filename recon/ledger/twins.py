"""The findings that may be twins, and those that are."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from recon.ledger.records import all_records
from recon.ledger.rows import OWNER
from recon.ledger.tables import findings
from recon.model.finding import Finding
from recon.model.vocabulary import FindingState, Kind

_OPEN = findings.c.interface_id == OWNER, findings.c.state == FindingState.OPEN.value, ~findings.c.pruned
_IS_STRAY = findings.c.kind.in_([Kind.UNEXPECTED.value, Kind.NO_KEY.value])
_STRAYS = *_OPEN, _IS_STRAY, findings.c.attempts == 0, findings.c.bookings > 0
_STRAY_VALUES = sa.select(sa.func.coalesce(findings.c.booked_value, "")).where(*_STRAYS).correlate(None)
_ANY_STRAY = _STRAY_VALUES.limit(1)
_BOOKED_SINGLES = sa.select(*findings.c["id", "key", "first_at", "booked_value", "booked_currency"]).where(*_STRAYS)
_SENT_SINGLES = sa.select(*findings.c["id", "key", "first_at", "sent_value", "sent_currency"]).where(
    *_OPEN, findings.c.kind == Kind.MISSING.value, sa.func.coalesce(findings.c.sent_value, "").in_(_STRAY_VALUES)
)
_TWINS = sa.select(*findings.c["id", "twin"]).where(findings.c.interface_id == OWNER, findings.c.twin.is_not(None))


class Single(NamedTuple):
    """A record that the other side lacks. There may be a million."""

    id: str
    key: str
    at: int
    value: str | None  # equal amounts are stored as equal text
    currency: str | None


def singles(connection: sa.Connection, interface_id: str) -> tuple[list[Single], list[Single]]:
    """The sent and the booked ones, less the sent ones whose value no booked one has. Both or neither are empty."""
    owner = {"owner": interface_id}
    if not connection.execute(_ANY_STRAY, owner).first():
        return [], []
    sent = list(map(Single._make, connection.execute(_SENT_SINGLES, owner)))
    if not sent:
        return [], []
    return sent, list(map(Single._make, connection.execute(_BOOKED_SINGLES, owner)))


def replace(connection: sa.Connection, interface_id: str, twin_of: Mapping[str, str]) -> None:
    """Every other finding of the interface has none."""
    stored: dict[str, str] = dict(connection.execute(_TWINS, {"owner": interface_id}).all())
    changed = sorted(id_ for id_ in stored.keys() | twin_of.keys() if stored.get(id_) != twin_of.get(id_))
    if changed:
        update = findings.update().where(findings.c.id == sa.bindparam("own")).values(twin=sa.bindparam("other"))
        connection.execute(update, [{"own": id_, "other": twin_of.get(id_)} for id_ in changed])


def open_twins(connection: sa.Connection, interface_id: str) -> list[tuple[str, str]]:
    """The keys of each two that are both still open."""
    other = findings.alias()
    query = sa.select(findings.c.key, other.c.key).join_from(findings, other, findings.c.twin == other.c.id)
    chosen = *_OPEN, findings.c.kind == Kind.MISSING.value
    is_open = other.c.state == FindingState.OPEN.value
    return [
        (sent, booked) for sent, booked in connection.execute(query.where(*chosen, is_open), {"owner": interface_id})
    ]


def open_with_ids(connection: sa.Connection, interface_id: str, ids: Collection[str]) -> dict[str, Finding]:
    query = sa.select(findings).where(findings.c.id.in_(ids), *_OPEN)
    return (
        {finding.id: finding for finding in all_records(connection, Finding, query, owner=interface_id)} if ids else {}
    )
