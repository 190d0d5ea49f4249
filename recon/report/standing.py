"""Where one interface stands: its sources, and what is open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection

from recon.alerts.messages import worded
from recon.config.settings import Config, Interface
from recon.ledger import alerts, interfaces, overview, queue, sources
from recon.ledger.tallies import tallies
from recon.model.alert import Alert
from recon.model.message import MessageGroup
from recon.model.run import InterfaceState, SourceStatus
from recon.model.selection import Filter
from recon.model.tally import KindTally
from recon.model.vocabulary import AlertState, Kind
from recon.report.language import Language

Queues = Mapping[str, Sequence[MessageGroup]]  # by interface id: those that a run has just summed up


@dataclass(frozen=True)
class AlertView:
    alert: Alert
    text: str  # in the report's language
    error_type: str | None


@dataclass(frozen=True)
class QueueDuty:
    """Who answers for the queued messages of one error type, and by when."""

    owner: str | None
    due: int | None


@dataclass(frozen=True, kw_only=True)
class Standing:
    interface: Interface
    state: InterfaceState | None  # none before its first run
    sources: list[SourceStatus]
    tallies: list[KindTally]  # of its open findings
    alerts: list[AlertView]  # the open ones, the newest first
    queue: Sequence[MessageGroup]
    pending: int  # keys that wait for a verdict

    @property
    def queued(self) -> int:
        return sum(group.messages for group in self.queue)

    @property
    def oldest_queued(self) -> int | None:
        return min((group.first_at for group in self.queue), default=None)

    def has(self, kind: Kind) -> bool:
        return any(tally.kind is kind for tally in self.tallies)

    def queue_duty(self, config: Config, error_type: str | None) -> QueueDuty:
        duty = config.duty(self.interface, error_type)
        entered_at = min(group.entered_at for group in self.queue if group.error_type == error_type)
        return QueueDuty(duty.owner, None if duty.deadline is None else entered_at + duty.deadline)


def standing_of(
    ledger: Connection, interface: Interface, wanted: Filter, language: Language, queues: Queues
) -> Standing:
    """`wanted` selects the findings. Its days also narrow the alerts."""
    open_alerts = alerts.alerts_of(ledger, interface.id, AlertState.OPEN)
    return Standing(
        interface=interface,
        state=interfaces.state_of(ledger, interface.id),
        sources=sources.statuses(ledger, interface.id),
        tallies=tallies(ledger, interface.id, wanted),
        alerts=newest_first([alert_view(alert, language) for alert in open_alerts if _is_covered(alert, wanted)]),
        queue=queues[interface.id] if interface.id in queues else queue.groups_of(ledger, interface.id),
        pending=overview.pending_keys(ledger, interface.id),
    )


def newest_first(views: list[AlertView]) -> list[AlertView]:
    return sorted(views, key=lambda view: (view.alert.raised_at, view.alert.rule, view.alert.subject), reverse=True)


def _is_covered(alert: Alert, wanted: Filter) -> bool:
    """The report of a range has only the alerts about its days."""
    if not (wanted.first_day or wanted.last_day):
        return True
    return str(wanted.first_day or date.min) <= alert.subject <= str(wanted.last_day or date.max)


def alert_view(alert: Alert, language: Language) -> AlertView:
    error_type = alert.wording.values.get("error_type")
    text = worded(alert.wording, language.say)
    return AlertView(alert, text, str(error_type) if error_type else None)
