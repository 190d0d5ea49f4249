"""The incidents that have a cause, and which findings they hold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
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
from recon.model.vocabulary import UNSEEN, Kind

FINDINGS = pa.schema(
    dict.fromkeys(("id", "kind", "key", "sent_value", "booked_value", "differences", "incident"), pa.string())
    | {"first_day": pa.date32()}
)
_PRUNED = Message("Its records are pruned, and with them what gave it away.")
_TO_EXPLAIN = findings.c.interface_id == OWNER, IS_EXISTING, ~IS_ABOUT_SOURCE, ~findings.c.pruned
_OWN = incidents.c.interface_id == OWNER
_NAMED = sa.select(findings.c.incident).where(findings.c.interface_id == OWNER, findings.c.incident.is_not(None))
_DAYS = sa.select(
    *findings.c["kind", "day"], sa.func.count().label("findings"), sa.func.max(findings.c.first_run).label("newest_run")
)
_DAYS = _DAYS.where(*_TO_EXPLAIN).group_by(*findings.c["kind", "day"]).order_by(*findings.c["kind", "day"])


@dataclass(frozen=True, kw_only=True)
class FindingDay:
    kind: Kind
    day: date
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
    is_puzzle = tally.findings > 1 and tally.kind not in (*UNSEEN, Kind.NO_KEY)
    summary = Message("{headline}. recon sees nothing that they have in common.", headline=headline)
    return Incident(
        id=tally.incident,
        interface_id=interface_id,
        pattern=Pattern.NONE,
        kind=tally.kind,
        summary=summary if is_puzzle else Message("{headline}.", headline=headline),
    )


def finding_days(connection: sa.Connection, interface_id: str) -> list[FindingDay]:
    """Of the open and the closed findings about keys."""
    return all_records(connection, FindingDay, _DAYS, owner=interface_id)


def findings_since(connection: sa.Connection, interface_id: str, day: date) -> pa.Table:
    query = sa.select(*findings.c[tuple(FINDINGS.names)]).where(*_TO_EXPLAIN, findings.c.day >= str(day))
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
    """Of the incidents whose findings are all older, and none of them open."""
    lives_on = (findings.c.state == "open") | (findings.c.day >= str(before))
    is_over = incidents.c.interface_id == interface_id, incidents.c.id.not_in(_NAMED.where(lives_on))
    forgotten = {"summary": as_stored(_PRUNED), "picture": as_stored(Picture())}
    connection.execute(incidents.update().where(*is_over).values(forgotten), {"owner": interface_id})
