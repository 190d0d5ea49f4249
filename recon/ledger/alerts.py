"""The alerts, open and resolved."""

from collections.abc import Collection, Sequence
from functools import cache

import sqlalchemy as sa

from recon.ledger.records import all_records, as_stored
from recon.ledger.rows import OWNER, Query, upsert
from recon.ledger.tables import alerts, interfaces
from recon.model.alert import Alert
from recon.model.vocabulary import AlertRule, AlertState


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
