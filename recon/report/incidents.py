"""Incidents as people see them: redacted, and with who answers for each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from recon.alerts.watch import QUEUE_RULES, tells_of
from recon.config.actions import Duty, Rule
from recon.config.settings import Config, Interface
from recon.ledger import incidents, queue
from recon.model.alert import Alert
from recon.model.incident import HEADLINES, CountedIncident, Example, Picture
from recon.model.message import Message
from recon.model.queue import MessageFilter, MessageGroup
from recon.model.run import Filter
from recon.model.vocabulary import QUEUED, UNSEEN, AlertRule, FindingState, Kind
from recon.support.text import redacted, redacted_message


@dataclass(frozen=True)
class Responsible:
    """Who answers for something, and by when."""

    owner: str | None = None
    due: int | None = None

    def is_overdue(self, clock: int) -> bool:
        return self.due is not None and self.due < clock


class Duties:
    """Decides who answers for an interface's open records, and by when. Every page asks here."""

    def __init__(self, config: Config, interface: Interface) -> None:
        self.error_types = config.errors.keys() | interface.errors.keys()  # that have people of their own
        self._queued = {each: config.duty(interface, each) for each in (None, *self.error_types)}
        self._unseen = config.rule(Rule, AlertRule.SOURCE_FAILED, interface)
        self._others = config.rule(Rule, AlertRule.DAILY_DIFFERENCE, interface)

    def of_queued(self, error_type: str | None, entered_at: int) -> Responsible:
        return _from(self._queued.get(error_type, self._queued[None]), entered_at)

    def of_found(self, kind: Kind, first_seen: int) -> Responsible:
        """For a finding that is not in the queue."""
        return _from(self._unseen if kind in UNSEEN else self._others, first_seen)


def _from(duty: Duty, since: int) -> Responsible:
    return Responsible(duty.owner, None if duty.deadline is None else since + duty.deadline)


@dataclass(frozen=True, kw_only=True)
class IncidentView(CountedIncident):
    responsible: Sequence[Responsible]  # at least one. Queued records may have several, the most urgent first

    @property
    def headline(self) -> Message:
        return HEADLINES[self.tally.kind].given(count=self.tally.records)


def incident_views(ledger: Connection, config: Config, interface_id: str, wanted: Filter) -> list[IncidentView]:
    """Those that have a finding that is `wanted`, the worst kind first."""
    interface = next((each for each in config.interface if each.id == interface_id), None)
    return [
        IncidentView(**vars(_redacted(each, interface)), responsible=_responsible(ledger, config, interface, each))
        for each in incidents.counted_incidents(ledger, interface_id, wanted)
    ]


def _redacted(incident: CountedIncident, interface: Interface | None) -> CountedIncident:
    if interface is None:  # its `redact` is gone with its settings, so nothing is quoted from its logs
        headline = HEADLINES[incident.tally.kind].given(count=incident.tally.records)
        return replace(incident, summary=Message("{headline}.", headline=headline), picture=Picture())
    patterns, picture = interface.redact, incident.picture
    shares = tuple(replace(each, label=redacted_message(each.label, patterns)) for each in picture.shares)
    examples = tuple(
        Example(redacted(each.sent, patterns) or "", redacted(each.booked, patterns) or "") for each in picture.examples
    )
    picture = replace(picture, shares=shares, examples=examples)
    return replace(incident, summary=redacted_message(incident.summary, patterns), picture=picture)


def _responsible(
    ledger: Connection, config: Config, interface: Interface | None, incident: CountedIncident
) -> list[Responsible]:
    assignee = incident.tally.assignee
    if interface is None or incident.state is not FindingState.OPEN:
        return [Responsible(assignee)]
    groups = (
        queue.groups_of(ledger, interface.id, MessageFilter(incident=incident.id)) if incident.kind in QUEUED else []
    )
    found = Duties(config, interface).of_found(incident.kind, incident.tally.first_seen)
    configured = responsible_for_queued(config, interface, groups) or [found]
    return [replace(configured[0], owner=assignee)] if assignee else configured


def responsible_for_queued(config: Config, interface: Interface, groups: Iterable[MessageGroup]) -> list[Responsible]:
    duties = Duties(config, interface)
    return _most_urgent_first(duties.of_queued(group.error_type, group.entered_at) for group in groups)


def responsible_for_alert(
    config: Config, interface: Interface, alert: Alert, open_: Sequence[IncidentView], queued: Sequence[MessageGroup]
) -> list[Responsible]:
    """Those of the records that it tells of, so that a loss has one deadline. Without any, its own."""
    told = [each for incident in open_ if tells_of(alert, incident) for each in incident.responsible]
    if alert.rule in QUEUE_RULES:
        apart = Duties(config, interface).error_types
        own = [each for each in queued if alert.subject == (each.error_type if each.error_type in apart else "")]
        if not told or len(own) < len(queued):
            told = responsible_for_queued(config, interface, own)
    # A rule may name people where the interface names none.
    filled = (Responsible(each.owner or alert.owner, each.due or alert.due) for each in told or [Responsible()])
    return _most_urgent_first(filled)


def _most_urgent_first(every: Iterable[Responsible]) -> list[Responsible]:
    """Each owner once, with their earliest deadline."""
    by_owner: dict[str | None, Responsible] = {}
    for each in sorted(every, key=lambda each: (each.due is None, each.due, each.owner or "")):
        by_owner.setdefault(each.owner, each)
    return list(by_owner.values())
