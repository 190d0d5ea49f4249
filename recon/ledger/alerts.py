"""The alerts, what each channel has been told, and the figures that their rules look at."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import cache

import sqlalchemy as sa

from recon.ledger.rows import OWNER, Query, all_records, as_stored, each_record, from_json, upsert
from recon.ledger.runs import UNRANGED
from recon.ledger.tables import alerts, channels, days, deliveries, findings, interfaces, runs
from recon.model.alert import Alert, Receipt
from recon.model.day import DayDetail
from recon.model.finding import Finding
from recon.model.vocabulary import AlertRule, AlertState, Exit, FindingState, Kind


def alerts_of(
    connection: sa.Connection, interface_id: str, state: AlertState | None = None, rule: AlertRule | None = None
) -> list[Alert]:
    """The oldest first."""
    return all_records(connection, Alert, _alerts(state, rule), owner=interface_id)


@cache
def _alerts(state: AlertState | None, rule: AlertRule | None) -> Query:
    query = sa.select(alerts).where(alerts.c.interface_id == OWNER)
    if state:
        query = query.where(alerts.c.state == state.value)
    if rule:
        query = query.where(alerts.c.rule == rule.value)
    return query.order_by(alerts.c.raised_at, alerts.c.rule, alerts.c.subject)


def open_or_resolved_since(connection: sa.Connection, since: int) -> list[Alert]:
    """Of all interfaces, the oldest first."""
    query = (
        sa.select(alerts)
        .join(interfaces, interfaces.c.id == alerts.c.interface_id)
        .where(alerts.c.resolved_at.is_(None) | (alerts.c.resolved_at >= since))
        .order_by(alerts.c.raised_at, interfaces.c.name, alerts.c.rule, alerts.c.subject)
    )
    return all_records(connection, Alert, query)


def save(connection: sa.Connection, changed: Sequence[Alert]) -> None:
    upsert(connection, alerts, [as_stored(alert) for alert in changed])


def resolve_outside(connection: sa.Connection, interface_ids: Collection[str], at: int) -> None:
    """Resolves the open alerts of any other interface than these."""
    others = alerts.c.state == AlertState.OPEN.value, alerts.c.interface_id.not_in(list(interface_ids))
    connection.execute(alerts.update().where(*others).values(state=AlertState.RESOLVED.value, resolved_at=at))


# What each channel has been told.


def receipts_of(connection: sa.Connection, channel_id: str) -> set[Receipt]:
    return set(each_record(connection, Receipt, sa.select(deliveries).where(deliveries.c.channel_id == channel_id)))


def add_receipts(connection: sa.Connection, channel_id: str, receipts: Sequence[Receipt], at: int) -> None:
    upsert(connection, deliveries, [as_stored(receipt) | {"channel_id": channel_id, "at": at} for receipt in receipts])


def channel_start(connection: sa.Connection, channel_id: str) -> int | None:
    """A channel is told nothing of alerts that were resolved before this instant. A new channel has none yet."""
    since: int | None = connection.scalar(sa.select(channels.c.since).where(channels.c.id == channel_id))
    return since


def add_channel(connection: sa.Connection, channel_id: str, since: int) -> None:
    upsert(connection, channels, [{"id": channel_id, "since": since}])


# The figures that the alert rules and a monitor look at.

_OPEN = findings.c.interface_id == OWNER, findings.c.state == FindingState.OPEN.value
_COUNT = sa.select(sa.func.count()).where(*_OPEN)
_UNREADABLE = *_OPEN, findings.c.kind == Kind.UNREADABLE.value
_UNREADABLE_LINES = sa.select(sa.func.sum(findings.c.lines)).where(*_UNREADABLE)
_HAS_UNREADABLE = sa.select(sa.exists().where(*_UNREADABLE))
_GAPS = (
    sa.select(findings)
    .where(*_OPEN, findings.c.kind == Kind.GAP.value)
    .order_by(findings.c.first_day, findings.c.side.desc(), findings.c.id)
)
_ACTIVE = (
    sa.select(days.c.day, days.c.detail)
    .where(days.c.interface_id == OWNER, days.c.last_hour >= sa.bindparam("since"))
    .order_by(days.c.day)
)


def open_findings(connection: sa.Connection, interface_id: str) -> int:
    return int(connection.execute(_COUNT, {"owner": interface_id}).scalar_one())


def open_unreadable_lines(connection: sa.Connection, interface_id: str) -> int:
    return int(connection.scalar(_UNREADABLE_LINES, {"owner": interface_id}) or 0)


def open_gaps(connection: sa.Connection, interface_id: str) -> list[Finding]:
    return all_records(connection, Finding, _GAPS, owner=interface_id)


def has_open_unreadable(connection: sa.Connection, interface_id: str) -> bool:
    return bool(connection.scalar(_HAS_UNREADABLE, {"owner": interface_id}))


def details_active_since(connection: sa.Connection, interface_id: str, since: int) -> dict[date, DayDetail]:
    """Of the days with traffic from the instant `since`. An old day is among them if its message was retried."""
    rows = connection.execute(_ACTIVE, {"owner": interface_id, "since": since})
    return {date.fromisoformat(day): from_json(DayDetail, detail) for day, detail in rows}


def last_complete_run_end(connection: sa.Connection) -> int | None:
    """When a run last ended that had checked every day of every interface."""
    query = sa.select(sa.func.max(runs.c.finished)).where(
        runs.c.command == "run",
        runs.c.exit_status <= Exit.FINDINGS.value,
        *UNRANGED,
        runs.c.interface.is_(None),
    )
    finished: int | None = connection.scalar(query)
    return finished
