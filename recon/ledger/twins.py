"""The findings that may be twins, and those that are."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from recon.ledger.records import all_records
from recon.ledger.tables import findings
from recon.model.finding import Finding
from recon.model.vocabulary import FindingState, Kind


class Single(NamedTuple):
    """A record that the other side lacks. There may be a million."""

    id: str
    key: str
    at: int
    value: str | None  # equal amounts are stored as equal text
    currency: str | None


def singles(connection: sa.Connection, interface_id: str) -> tuple[list[Single], list[Single]]:
    """The sent and the booked ones, less the sent ones whose value no booked one has."""
    table, own = findings.c, _open(interface_id)
    strays = table.kind.in_([Kind.UNEXPECTED.value, Kind.NO_KEY.value]), table.attempts == 0, table.bookings > 0
    query = sa.select(table.id, table.key, table.first_at, table.booked_value, table.booked_currency)
    booked = list(map(Single._make, connection.execute(query.where(*own, *strays))))
    if not booked:
        return [], []
    values = sa.select(sa.func.coalesce(table.booked_value, "")).where(*own, *strays).correlate(None)
    missing = table.kind == Kind.MISSING.value, sa.func.coalesce(table.sent_value, "").in_(values)
    query = sa.select(table.id, table.key, table.first_at, table.sent_value, table.sent_currency)
    return list(map(Single._make, connection.execute(query.where(*own, *missing)))), booked


def replace(connection: sa.Connection, interface_id: str, twin_of: Mapping[str, str]) -> None:
    """Every other finding of the interface has none."""
    with_twin = findings.c.interface_id == interface_id, findings.c.twin.is_not(None)
    stored = dict(connection.execute(sa.select(findings.c.id, findings.c.twin).where(*with_twin)).all())
    changed = sorted(id_ for id_ in stored.keys() | twin_of.keys() if stored.get(id_) != twin_of.get(id_))
    if changed:
        update = findings.update().where(findings.c.id == sa.bindparam("own")).values(twin=sa.bindparam("other"))
        connection.execute(update, [{"own": id_, "other": twin_of.get(id_)} for id_ in changed])


def open_twins(connection: sa.Connection, interface_id: str) -> list[tuple[str, str]]:
    """The keys of each two that are both still open."""
    other = findings.alias()
    query = sa.select(findings.c.key, other.c.key).join_from(findings, other, findings.c.twin == other.c.id)
    chosen = *_open(interface_id), findings.c.kind == Kind.MISSING.value
    is_open = other.c.state == FindingState.OPEN.value
    return [(sent, booked) for sent, booked in connection.execute(query.where(*chosen, is_open))]


def open_with_ids(connection: sa.Connection, interface_id: str, ids: Collection[str]) -> dict[str, Finding]:
    query = sa.select(findings).where(findings.c.id.in_(ids), *_open(interface_id))
    return {finding.id: finding for finding in all_records(connection, Finding, query)} if ids else {}


def _open(interface_id: str) -> tuple[sa.ColumnElement[bool], ...]:
    return findings.c.interface_id == interface_id, findings.c.state == FindingState.OPEN.value, ~findings.c.pruned
