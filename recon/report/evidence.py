"""A key's attempts and bookings, from the archive."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date

from recon.config.settings import Interface
from recon.errors import ReconError
from recon.match import lookups
from recon.match.matcher import Matcher
from recon.model.clock import FOREVER, days_between
from recon.model.event import Event
from recon.model.finding import Finding
from recon.model.keys import logged_key, members_of
from recon.model.vocabulary import Kind
from recon.support.text import redacted
from recon.workspace import Workspace

Evidence = Mapping[str, list[Event]]  # by finding id


def events_of(workspace: Workspace, interface: Interface, keys: Collection[str]) -> list[Event]:
    """With those of their groups. In order of time, and redacted."""
    return _events(_matcher(workspace, interface, FOREVER), keys, None)


def evidence_of(workspace: Workspace, interface: Interface, findings: Sequence[Finding], clock: int) -> Evidence:
    keyed = [each for each in findings if each.shown_key and each.kind is not Kind.UNREADABLE]
    if not keyed:
        return {}
    try:
        matcher = _matcher(workspace, interface, clock)
    except ReconError:
        return {}  # a damaged archive is reported with the sources
    days = {day for span in {(each.first_day, each.last_day) for each in keyed} for day in days_between(*span)}
    ids_by_member = defaultdict(list)
    for finding in keyed:
        for member in members_of(finding.key or ""):
            ids_by_member[member].append(finding.id)
    evidence = defaultdict(list)
    for event in _events(matcher, set(map(logged_key, ids_by_member)), days):
        for finding_id in ids_by_member[event.member]:
            evidence[finding_id].append(event)
    return evidence


def _matcher(workspace: Workspace, interface: Interface, clock: int) -> Matcher:
    archive = workspace.archive(interface.id)
    archive.require_whole()
    return workspace.matcher(interface, archive, clock)


def _events(matcher: Matcher, keys: Collection[str], days: Collection[date] | None) -> list[Event]:
    return [_redacted(event, matcher.interface.redact) for event in lookups.events_of(matcher, keys, days)]


def _redacted(event: Event, redact: Sequence[str]) -> Event:
    def cells(own: Mapping[str, str]) -> dict[str, str]:
        return {name: redacted(cell, redact) or "" for name, cell in own.items()}

    error, payload = redacted(event.error, redact), redacted(event.payload, redact)
    return replace(event, error=error, payload=payload, fields=cells(event.fields), details=cells(event.details))
