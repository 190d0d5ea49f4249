"""The incidents that have a cause, and which findings they hold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import pyarrow as pa
import sqlalchemy as sa

from recon.ledger.findings import IS_ABOUT_SOURCE, IS_EXISTING
from recon.ledger.results import as_table, staged
from recon.ledger.rows import OWNER, all_records, as_stored, upsert
from recon.ledger.tables import findings, incidents
from recon.ledger.tallies import tallies
from recon.model.incident import HEADLINES, CountedIncident, Incident, Pattern, Picture, Tally
from recon.model.message import Message
from recon.model.run import Filter
from recon.model.vocabulary import Kind

FINDINGS = pa.schema(
    dict.fromkeys(("id", "kind", "key", "sent_value", "booked_value", "differences", "incident"), pa.string())
    | {"first_day": pa.date32()}
)
_PRUNED = Message("Its records are pruned, and with them what gave it away.")
_ABOUT_KEYS = findings.c.interface_id == OWNER, ~IS_ABOUT_SOURCE, ~findings.c.pruned
_TO_EXPLAIN = *_ABOUT_KEYS, IS_EXISTING
_OWN = incidents.c.interface_id == OWNER
_NAMED = sa.select(findings.c.incident).where(findings.c.interface_id == OWNER, findings.c.incident.is_not(None))
_ALIKE = findings.c["kind", "day", "incident"]
_DAYS = sa.select(*_ALIKE, sa.func.count().label("findings"), sa.func.max(findings.c.first_run).label("newest_run"))
_DAYS = _DAYS.where(*_TO_EXPLAIN).group_by(*_ALIKE)


@dataclass(frozen=True, kw_only=True)
class FindingDay:
    kind: Kind
    day: date
    incident: str | None = None
    findings: int
    newest_run: int | None = None


def incidents_of(connection: sa.Connection, interface_id: str) -> dict[str, Incident]:
    """By id, the past ones too."""
    found = all_records(connection, Incident, sa.select(incidents).where(_OWN), owner=interface_id)
    return {each.id: each for each in found}


def counted_incidents(connection: sa.Connection, interface_id: str, wanted: Filter) -> list[CountedIncident]:
    """Those that have a finding that is `wanted`, the worst kind first."""
    by_incident = defaultdict(list)
    for tally in tallies(connection, interface_id, wanted):
        by_incident[tally.incident].append(tally)
    stored = incidents_of(connection, interface_id) if by_incident else {}
    return [
        CountedIncident(**vars(stored.get(id_) or _rest(interface_id, own[0])), tallies=tuple(own))
        for id_, own in by_incident.items()
    ]


def _rest(interface_id: str, tally: Tally) -> Incident:
    headline = HEADLINES[tally.kind].given(count=tally.records)
    summary = Message("{headline}. recon sees nothing that they have in common.", headline=headline)
    if tally.first_at is not None and tally.first_at == tally.last_at:
        summary = Message("{headline}. They all have the same time, as in one request or file.", headline=headline)
    return Incident(
        id=tally.incident,
        interface_id=interface_id,
        pattern=Pattern.NONE,
        kind=tally.kind,
        summary=summary if tally.could_share_a_cause else Message("{headline}.", headline=headline),
    )


def finding_days(connection: sa.Connection, interface_id: str) -> list[FindingDay]:
    """Of the open and the closed findings about keys."""
    return all_records(connection, FindingDay, _DAYS, owner=interface_id)


def ongoing_ids(connection: sa.Connection, interface_id: str) -> set[str]:
    return {id_ for id_, each in incidents_of(connection, interface_id).items() if each.ongoing}


def findings_since(connection: sa.Connection, interface_id: str, day: date) -> pa.Table:
    return _findings(connection, interface_id, *_TO_EXPLAIN, findings.c.day >= str(day))


def settled_findings(connection: sa.Connection, interface_id: str, first_day: date, since: date) -> pa.Table:
    """From `first_day` on, those that stay where they are: older than `since`, or healed in an incident."""
    is_settled = sa.or_(IS_EXISTING & (findings.c.day < str(since)), ~IS_EXISTING & findings.c.incident.is_not(None))
    return _findings(connection, interface_id, *_ABOUT_KEYS, findings.c.day >= str(first_day), is_settled)


def _findings(connection: sa.Connection, interface_id: str, *chosen: sa.ColumnElement[bool]) -> pa.Table:
    query = sa.select(*findings.c[tuple(FINDINGS.names)]).where(*chosen)
    return as_table(connection.execute(query, {"owner": interface_id}), FINDINGS)


def sizes(connection: sa.Connection, interface_id: str) -> dict[str, int]:
    """How many findings each has, in whatever state."""
    query = _NAMED.add_columns(sa.func.count()).group_by(findings.c.incident)
    return dict(connection.execute(query, {"owner": interface_id}).all())


def save(connection: sa.Connection, interface_id: str, found: Sequence[Incident], moves: pa.Table) -> None:
    """`moves` has the `id` and the new `incident` of findings. An incident that is left without any goes."""
    connection.execute(incidents.update().where(incidents.c.interface_id == interface_id).values(ongoing=False))
    upsert(connection, incidents, [as_stored(each) for each in found])
    if len(moves):
        with staged(connection, findings, moves) as rows:
            connection.execute(findings.update().where(findings.c.id == rows.c.id).values(incident=rows.c.incident))
        connection.execute(incidents.delete().where(_OWN, incidents.c.id.not_in(_NAMED)), {"owner": interface_id})


def forget_cells(connection: sa.Connection, interface_id: str, before: date) -> None:
    """All of them where an incident's findings are older and none is open. Its examples go with its first record."""
    with_pruned = sa.select(incidents).where(_OWN, incidents.c.id.in_(_NAMED.where(findings.c.pruned)))
    touched = all_records(connection, Incident, with_pruned, owner=interface_id)
    bare = [replace(each, picture=replace(each.picture, examples=())) for each in touched]
    upsert(connection, incidents, [as_stored(each) for each in bare])
    lives_on = (findings.c.state == "open") | (findings.c.day >= str(before))
    is_over = incidents.c.interface_id == interface_id, incidents.c.id.not_in(_NAMED.where(lives_on))
    forgotten = {"summary": as_stored(_PRUNED), "picture": as_stored(Picture())}
    connection.execute(incidents.update().where(*is_over).values(forgotten), {"owner": interface_id})
