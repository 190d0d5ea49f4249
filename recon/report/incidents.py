"""Incidents as people see them: redacted, and with who answers for each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from recon.config.actions import Rule
from recon.config.settings import Config, Interface
from recon.ledger import incidents, queue
from recon.model.incident import HEADLINES, CountedIncident, Example, Picture
from recon.model.message import Message
from recon.model.queue import MessageFilter, MessageGroup
from recon.model.run import Filter
from recon.model.vocabulary import QUEUED, UNSEEN, AlertRule, FindingState
from recon.support.text import redacted, redacted_message


@dataclass(frozen=True)
class Responsible:
    """Who answers for something, and by when."""

    owner: str | None = None
    due: int | None = None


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
    configured = responsible_for_queued(config, interface, groups) or [_by_rule(config, interface, incident)]
    return [replace(configured[0], owner=assignee)] if assignee else configured


def _by_rule(config: Config, interface: Interface, incident: CountedIncident) -> Responsible:
    name = AlertRule.SOURCE_FAILED if incident.kind in UNSEEN else AlertRule.DAILY_DIFFERENCE
    rule = config.rule(Rule, name, interface)
    return Responsible(rule.owner, None if rule.deadline is None else incident.tally.first_seen + rule.deadline)


def responsible_for_queued(config: Config, interface: Interface, groups: Iterable[MessageGroup]) -> list[Responsible]:
    """Each owner once, with their earliest deadline. The most urgent comes first."""
    every = []
    for group in groups:
        duty = config.duty(interface, group.error_type)
        every.append(Responsible(duty.owner, None if duty.deadline is None else group.entered_at + duty.deadline))
    by_owner: dict[str | None, Responsible] = {}
    for each in sorted(every, key=lambda each: (each.due is None, each.due, each.owner or "")):
        by_owner.setdefault(each.owner, each)
    return list(by_owner.values())
