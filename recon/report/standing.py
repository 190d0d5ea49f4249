"""Where each interface stands: its sources, what is open, and whether all the data was there."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection

from recon.config.settings import Config, Interface
from recon.ledger import alerts, catalog, days, interfaces, queue
from recon.model.alert import Alert
from recon.model.clock import ONE_DAY, day_end, day_start
from recon.model.message import Message, as_datetime
from recon.model.queue import MessageGroup
from recon.model.run import Filter, InterfaceState, Run, SourceStatus
from recon.model.vocabulary import AlertState, Kind, SourceState
from recon.report.incidents import IncidentView, Responsible, incident_views, responsible_for_alert
from recon.report.language import Language


@dataclass(frozen=True)
class Unconfigured:
    """An interface that has left recon.toml while findings were open."""

    id: str
    name: str
    direction: str
    incidents: list[IncidentView]  # the open ones

    @property
    def label(self) -> str:
        return f"{self.name} {self.direction}"


def unconfigured_interfaces(ledger: Connection, config: Config, wanted: Filter) -> list[Unconfigured]:
    """Those with a finding that is `wanted`."""
    found = [
        Unconfigured(state.id, state.name, state.direction, incident_views(ledger, config, state.id, wanted))
        for state in interfaces.unconfigured_states(ledger, config)
        if wanted.interface in (None, state.name)
    ]
    return sorted((each for each in found if each.incidents), key=lambda each: each.label)


def formerly_setting(name: str, direction: str) -> str:
    """The line of recon.toml that claims this history."""
    name, direction = (json.dumps(each, ensure_ascii=False) for each in (name, direction))
    return f"formerly = {{ name = {name}, direction = {direction} }}"


@dataclass(frozen=True)
class AlertView:
    alert: Alert
    text: str  # in the report's language
    error_type: str | None
    responsible: Sequence[Responsible]  # at least one, the most urgent first


@dataclass(frozen=True, kw_only=True)
class Standing:
    interface: Interface
    state: InterfaceState | None  # none before its first run
    sources: list[SourceStatus]
    incidents: list[IncidentView]  # the open ones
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
        return any(each.kind is kind for each in self.incidents)


def standing_of(
    ledger: Connection, config: Config, interface: Interface, wanted: Filter, language: Language
) -> Standing:
    """`wanted` selects the findings. Its days also narrow the alerts."""
    open_alerts = alerts.alerts_of(ledger, interface.id, AlertState.OPEN)
    open_, queued = incident_views(ledger, config, interface.id, wanted), queue.groups_of(ledger, interface.id)
    views = [
        alert_view(alert, language, responsible_for_alert(config, interface, alert, open_, queued))
        for alert in open_alerts
        if _is_covered(alert, wanted)
    ]
    return Standing(
        interface=interface,
        state=interfaces.state_of(ledger, interface.id),
        sources=catalog.source_statuses(ledger, interface.id),
        incidents=open_,
        alerts=newest_first(views),
        queue=queued,
        pending=days.pending_keys(ledger, interface.id),
    )


def newest_first(views: list[AlertView]) -> list[AlertView]:
    return sorted(views, key=lambda view: (view.alert.raised_at, view.alert.rule, view.alert.subject), reverse=True)


def _is_covered(alert: Alert, wanted: Filter) -> bool:
    """The report of a range has only the alerts about its days."""
    if not (wanted.first_day or wanted.last_day):
        return True
    return str(wanted.first_day or date.min) <= alert.subject <= str(wanted.last_day or date.max)


def alert_view(alert: Alert, language: Language, responsible: Sequence[Responsible]) -> AlertView:
    error_type = alert.wording.parameters.get("error_type")
    text = language.say(alert.wording)
    return AlertView(alert, text, str(error_type) if error_type else None, responsible)


# Was all the data there? "Yes" needs evidence from every source.

_LONGEST_BREAK = 31  # days without work


@dataclass(frozen=True)
class Doubt:
    """Something that recon has no means of knowing. It is no fault, but the verdict is not green."""

    interface: Interface | Unconfigured
    text: Message


@dataclass(frozen=True)
class Sight:
    config: Config
    run: Run
    focus: date

    def doubts(self, standings: list[Standing], unconfigured: list[Unconfigured]) -> list[Doubt]:
        doubts = [Doubt(each.interface, text) for each in standings for text in self._of_interface(each)]
        unread = Message("It is no longer configured, so its logs were not read.")
        return doubts + [Doubt(each, unread) for each in unconfigured]

    def _of_interface(self, standing: Standing) -> Iterator[Message]:
        interface, state = standing.interface, standing.state
        if state is None or state.clock < self.run.clock or self.run.interface not in (None, interface.name):
            yield Message("It was not checked in this run.")
            return
        if standing.has(Kind.GAP):
            return  # the answer is "No" already, and the gap says more
        day = self._last_working_day(interface)
        for source in standing.sources:
            if source.state is SourceState.FAILED:
                continue
            name = Message(source.side.value)
            if source.name:
                name = Message("{side} {name}", side=name, name=source.name)
            if source.last_time is None:
                yield Message(
                    "Source “{source}” has no record at all. Either nothing has happened yet, or it is the wrong log.",
                    source=name,
                )
            elif day and not self._reaches(source, source.last_time, day):
                yield Message(
                    "Source “{source}” has no record since {at}. recon cannot tell whether {day} was quiet"
                    " or its log has not arrived. For an export, `max_age` settles that.",
                    source=name,
                    at=as_datetime(source.last_time),
                    day=day,
                )

    def _last_working_day(self, interface: Interface) -> date | None:
        """The day in focus, as a rule. A weekend must not hide that Friday's log is absent."""
        if interface.is_retired(self.focus):
            return None
        backwards = (self.focus - ONE_DAY * back for back in range(_LONGEST_BREAK))
        judged = (day for day in backwards if day >= (interface.start or date.min))
        return next(filter(self.config.work_time(interface).is_working_day, judged), None)

    def _reaches(self, source: SourceStatus, newest_record: int, day: date) -> bool:
        """An export under `max_age` that was written after the day speaks for it, even without a record."""
        zone = self.config.zone
        return newest_record >= day_start(day, zone) or max(source.writings, default=0) >= day_end(day, zone)
