"""Which incidents an alert tells of."""

from dataclasses import dataclass
from functools import cached_property

import sqlalchemy as sa

from recon.alerts.watch import QUEUE_RULES, tells_of
from recon.ledger import alerts, queue
from recon.ledger.incidents import counted_incidents
from recon.model.alert import Alert, Outline
from recon.model.incident import CountedIncident, Pattern
from recon.model.queue import MessageFilter
from recon.model.run import Filter
from recon.model.vocabulary import AlertRule, AlertState, FindingState


@dataclass(frozen=True)
class InterfaceIncidents:
    """Asks the ledger only once an alert needs it."""

    ledger: sa.Connection
    interface_id: str
    watched_apart: frozenset[str]  # the error types that have alerts of their own

    def behind(self, alert: Alert) -> tuple[Outline, ...]:
        """The one that it is mainly about comes first."""
        found = self._behind_open(alert) if alert.state is AlertState.OPEN else self._behind_resolved(alert)
        if alert.rule is AlertRule.OLDEST_OPEN:
            found.sort(key=lambda each: each.tally.first_at or 0)
        else:
            found.sort(key=lambda each: -each.tally.records)
        return tuple(map(_outline, found))

    def _behind_open(self, alert: Alert) -> list[CountedIncident]:
        told = [each for each in self._open if tells_of(alert, each)]
        if alert.rule not in QUEUE_RULES:
            return told
        return [each for each in told if alert.subject in self._queue_subjects(each)]

    def _behind_resolved(self, alert: Alert) -> list[CountedIncident]:
        """It names no records any more, so the days whose alerts ended with it say which incidents are meant."""
        if alert.rule is AlertRule.DAILY_DIFFERENCE:
            days = [alert]
        elif alert.rule in QUEUE_RULES and not alert.subject:
            days = [each for each in self._daily_alerts if each.resolved_at == alert.resolved_at]
        else:
            return []
        return [each for each in self._over if tells_of(alert, each) and any(tells_of(day, each) for day in days)]

    def _queue_subjects(self, incident: CountedIncident) -> set[str | None]:
        groups = queue.groups_of(self.ledger, self.interface_id, MessageFilter(incident=incident.id))
        return {each.error_type if each.error_type in self.watched_apart else "" for each in groups}

    @cached_property
    def _open(self) -> list[CountedIncident]:
        return counted_incidents(self.ledger, self.interface_id, Filter(state=FindingState.OPEN))

    @cached_property
    def _over(self) -> list[CountedIncident]:
        """Only those with a cause: the rest of a kind would count all of history."""
        every = counted_incidents(self.ledger, self.interface_id, Filter())
        return [each for each in every if each.pattern is not Pattern.NONE and each.state is not FindingState.OPEN]

    @cached_property
    def _daily_alerts(self) -> list[Alert]:
        stored = alerts.alerts_of(self.ledger, self.interface_id)
        return [each for each in stored if each.rule is AlertRule.DAILY_DIFFERENCE]


def _outline(incident: CountedIncident) -> Outline:
    return Outline(
        id=incident.id,
        kind=incident.tally.kind,
        records=incident.tally.records,
        pattern=incident.pattern,
        columns=incident.columns,
        ongoing=incident.ongoing,
    )
