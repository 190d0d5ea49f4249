"""What the audit asks about runs and decisions."""

from collections.abc import Collection
from datetime import date

import sqlalchemy as sa

from recon.ledger.records import all_records
from recon.ledger.tables import alerts, decisions, findings, interfaces, queue, runs
from recon.model.clock import days_between
from recon.model.decision import PAIRING, DecisionKind
from recon.model.keys import members_of
from recon.model.trail import TracedDecision


def clocks_by_settings(
    connection: sa.Connection, start: int, end: int, other_runs: Collection[int]
) -> dict[str | None, list[int]]:
    """When each version of the settings was used, by its hash: from `start` to `end`, and in `other_runs`."""
    query = sa.select(runs.c.id, runs.c.clock, runs.c.settings_sha256).where(runs.c.committed).order_by(runs.c.id)
    clocks: dict[str | None, list[int]] = {}
    for run, clock, sha256 in connection.execute(query):
        if start <= clock <= end or run in other_runs:
            clocks.setdefault(sha256, []).append(clock)
    return clocks


def decisions_of(
    connection: sa.Connection, start: int, end: int, first_day: date, last_day: date, also: Collection[int]
) -> list[TracedDecision]:
    """Those made from `start` to `end`, those about the findings and alerts of these days, and `also` these ids."""
    on_these_days = findings.c.day.between(str(first_day), str(last_day))
    named = decisions.c.id.in_([*_pairings(connection, on_these_days), *also])
    key, day = (sa.func.coalesce(findings.c[name], queue.c[name]).label(name) for name in ("key", "day"))
    about_these_days = sa.func.coalesce(day.element, alerts.c.subject).in_(
        [str(each) for each in days_between(first_day, last_day)]
    )
    about = findings.c.kind, key, day, alerts.c.wording, interfaces.c.name.label("interface")
    query = (
        sa.select(decisions, *about, interfaces.c.direction)
        .outerjoin(findings, findings.c.id == decisions.c.subject)
        .outerjoin(queue, queue.c.id == decisions.c.subject)
        .outerjoin(alerts, alerts.c.id == decisions.c.subject)
        .outerjoin(interfaces, interfaces.c.id == decisions.c.interface_id)
        .where(decisions.c.at.between(start, end) | about_these_days | named)
    )
    return all_records(connection, TracedDecision, query.order_by(decisions.c.id))


def with_action(connection: sa.Connection, *actions: DecisionKind) -> list[TracedDecision]:
    """The oldest first."""
    query = sa.select(decisions).where(decisions.c.action.in_([action.value for action in actions]))
    return all_records(connection, TracedDecision, query.order_by(decisions.c.id))


def _pairings(connection: sa.Connection, among: sa.ColumnElement[bool]) -> list[int]:
    """The ids of the pairs and unpairs that concern any of these findings."""
    columns = decisions.c.id, decisions.c.interface_id, decisions.c.subject
    made = connection.execute(sa.select(*columns).where(decisions.c.action.in_(PAIRING))).all()
    if not made:
        return []
    keys = set(map(tuple, connection.execute(sa.select(findings.c.interface_id, findings.c.key).where(among))))
    return [id_ for id_, own, subject in made if any((own, member) in keys for member in members_of(subject))]
