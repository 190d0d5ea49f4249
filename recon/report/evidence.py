"""A key's attempts and bookings, from the archive."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial

from recon.archive.archive import Archive
from recon.config.settings import Interface
from recon.errors import ReconError
from recon.match import lookups
from recon.match.answers import has_answers
from recon.match.matcher import Matcher
from recon.match.together import Pending, resolved
from recon.model.clock import FOREVER, days_between
from recon.model.event import Event
from recon.model.finding import Finding
from recon.model.keys import logged_key, members_of
from recon.model.vocabulary import Kind
from recon.support.duck import Duck
from recon.support.text import redacted
from recon.workspace import Workspace

Evidence = Mapping[str, list[Event]]  # by finding id
Sample = tuple[Interface, Sequence[Finding]]


def events_of(workspace: Workspace, interface: Interface, keys: Collection[str]) -> list[Event]:
    """With those of their groups. In order of time, and redacted."""
    return _asked(_matcher(workspace, interface, FOREVER, None), keys, None)()


def evidence_search(
    workspace: Workspace, samples: Iterable[Sample], clock: int, archives: Mapping[str, Archive]
) -> Callable[[], Evidence]:
    """The search needs no ledger, so any thread may do it. `archives` are open already, by interface id."""
    searches = []
    for interface, findings in samples:
        if keyed := [each for each in findings if each.shown_key and each.kind is not Kind.UNREADABLE]:
            with suppress(ReconError):  # a damaged archive is reported with the sources
                searches.append(_search(_matcher(workspace, interface, clock, archives.get(interface.id)), keyed))
    return partial(_gathered, workspace.duck, workspace.config.memory_bytes, searches)


def _gathered(duck: Duck, memory: int, searches: Iterable[Pending[Evidence]]) -> Evidence:
    return {finding_id: events for found in resolved(duck, memory, searches) for finding_id, events in found.items()}


def _search(matcher: Matcher, findings: Sequence[Finding]) -> Pending[Evidence]:
    days = {day for span in {(each.first_day, each.last_day) for each in findings} for day in days_between(*span)}
    ids_by_member = defaultdict(list)
    for finding in findings:
        for member in members_of(finding.key or ""):
            ids_by_member[member].append(finding.id)
    events = _asked(matcher, set(map(logged_key, ids_by_member)), days)

    def by_finding() -> Evidence:
        evidence = defaultdict(list)
        for event in events():
            for finding_id in ids_by_member[event.member]:
                evidence[finding_id].append(event)
        return evidence

    return Pending(matcher.engine, by_finding)


def _matcher(workspace: Workspace, interface: Interface, clock: int, opened: Archive | None) -> Matcher:
    archive = opened or workspace.archive(interface.id)
    archive.require_whole()
    return workspace.matcher(interface, archive, clock)


def _asked(matcher: Matcher, keys: Collection[str], days: Collection[date] | None) -> Callable[[], list[Event]]:
    """`days` are those on which the events lie, if known."""
    # Where a use begins depends on all before it, and an answer may have come on another day.
    if matcher.rules.reuse or has_answers(matcher.archive.catalog.counted()):
        days = None
    events = lookups.events_of(matcher, keys, days)
    return lambda: [_redacted(event, matcher.interface.redact) for event in events()]


def _redacted(event: Event, redact: Sequence[str]) -> Event:
    fields = {name: redacted(cell, redact) or "" for name, cell in event.fields.items()}
    return replace(event, error=redacted(event.error, redact), payload=redacted(event.payload, redact), fields=fields)
