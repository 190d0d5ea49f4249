"""The one filter of every list, and whose each record is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from recon.alerts.watch import tells_of
from recon.errors import UsageError
from recon.ledger import alerts, paging, runs
from recon.ledger.paging import Match, Search
from recon.ledger.search import has_incident
from recon.model.clock import MINUTE, SECOND, day_of, instant_of, now
from recon.model.decision import Decision
from recon.model.incident import rest_id
from recon.model.message import Message
from recon.model.run import Filter
from recon.model.vocabulary import UNSEEN, AlertRule, AlertState, FindingState, Kind
from recon.report.incidents import Duties, IncidentView, Responsible, incident_views
from recon.report.language import Language
from recon.report.standing import AlertView, alert_view, newest_first, standing_of
from recon.report.todo import Task
from recon.sources.cells.keys import spellings
from recon.web.views import known_interfaces
from recon.workspace import Workspace

FIELDS = ("text", "kind", "interface", "from", "from_time", "to", "to_time", "assignee", "overdue", "incident")
_OPEN = Filter(state=FindingState.OPEN)
_UNKNOWN = Message("This filter is not understood. Correct it, or reset it.")


class BadFilter(UsageError):
    """An empty list would pass for good news."""


@dataclass(frozen=True)
class Wanted:
    search: Search
    person: str | None = None  # the assignee or else the owner
    overdue_at: int | None = None

    @property
    def asks_for_duty(self) -> bool:
        return bool(self.person or self.overdue_at)

    @property
    def asks_for_records(self) -> bool:
        return bool(self.search.texts or self.search.wanted.kind or self.search.wanted.incident)

    def fits(self, responsible: Responsible) -> bool:
        is_theirs = not self.person or self.person.casefold() == (responsible.owner or "").casefold()
        return is_theirs and (not self.overdue_at or responsible.is_overdue(self.overdue_at))


def clock_of(workspace: Workspace) -> int:
    """A deadline also passes between two runs."""
    run = runs.shown_run(workspace.ledger)
    return max(now(), run.clock if run else 0)


def wanted_by(workspace: Workspace, query: Mapping[str, str], in_queue: bool = False) -> Wanted:
    known = known_interfaces(workspace)
    interface, state, kind = query.get("interface"), query.get("state") or "open", query.get("kind") or None
    incident = query.get("incident", "").strip() or None
    if (interface and interface not in known) or state not in (*FindingState, "all") or kind not in (*Kind, None):
        raise BadFilter(_UNKNOWN)
    if incident and not has_incident(workspace.ledger, incident):
        raise BadFilter(_UNKNOWN)
    text = query.get("text", "").strip()
    texts = {text}.union(*(spellings(text, each) for each in workspace.config.interface)) if text else set()
    listed = [each.id for each in workspace.config.interface] if in_queue else list(known)
    wanted = replace(_period(workspace, query), state=state, kind=kind, incident=incident)
    search = Search([each for each in listed if interface in (None, "", each)], wanted, sorted(texts), in_queue)
    overdue_at = clock_of(workspace) if query.get("overdue") else None
    return Wanted(search, query.get("assignee", "").strip() or None, overdue_at)


def _period(workspace: Workspace, query: Mapping[str, str]) -> Filter:
    try:
        first, last = (date.fromisoformat(query[name]) if query.get(name) else None for name in ("from", "to"))
        start, end = (time.fromisoformat(query[name]) if query.get(name) else None for name in ("from_time", "to_time"))
    except ValueError:
        raise BadFilter(_UNKNOWN) from None
    if (start and not first) or (end and not last):
        raise BadFilter(Message("A time of day needs its day. Fill that in."))
    zone = workspace.config.zone
    since = instant_of(datetime.combine(first, start, zone)) if first and start else None
    until = instant_of(datetime.combine(last, end, zone)) + MINUTE - SECOND if last and end else None
    if (first and last and first > last) or (since and until and since > until):
        raise BadFilter(Message("The period ends before it begins. Correct one of the two."))
    return Filter(first_day=None if since else first, last_day=None if until else last, since=since, until=until)


class Inbox:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ledger = workspace, workspace.ledger
        self._duties = {each.id: Duties(workspace.config, each) for each in workspace.config.interface}
        run = runs.shown_run(self._ledger)
        self._last_run = run.started if run else 0
        self.pairings = paging.Pairings(self._ledger)

    def pair_of(self, match: Match) -> Decision | None:
        return None if match.kind in UNSEEN else self.pairings.in_force(match.interface_id, match.key)

    def awaits_run(self, match: Match) -> bool:
        """It was paired since the last run, so a person has done their part."""
        pair = self.pair_of(match)
        # A run of some days, such as that of `recon sign`, may have judged it: the pair's own finding is new work.
        return pair is not None and pair.at > self._last_run and pair.subject != match.key

    def responsible(self, match: Match) -> Responsible:
        duties = self._duties.get(match.interface_id)
        if match.entered_at is None and self.awaits_run(match):
            return Responsible()
        if duties is None or match.state != FindingState.OPEN:
            return Responsible(match.assignee)
        if match.entered_at is None:
            configured = duties.of_found(match.kind, match.first_seen)
        else:
            configured = duties.of_queued(match.error_type, match.entered_at)
        return Responsible(match.assignee or configured.owner, configured.due)

    def every(self, wanted: Wanted) -> Iterator[Match]:
        found = paging.matches(self._ledger, wanted.search)
        return (each for each in found if wanted.fits(self.responsible(each))) if wanted.asks_for_duty else found

    def page(self, wanted: Wanted, skip: int, size: int) -> tuple[list[Match], int]:
        """And how many there are on all pages."""
        if wanted.asks_for_duty:  # the settings decide that, and the ledger does not know them
            found = list(self.every(wanted))
            return found[skip : skip + size], len(found)
        return list(paging.matches(self._ledger, wanted.search, skip, size)), paging.count(self._ledger, wanted.search)

    def workload(self, language: Language) -> dict[str, Counter[Responsible]]:
        """By the name of its page, all that waits for a person."""
        findings, queue = (self.every(wanted_by(self._workspace, {}, in_queue)) for in_queue in (False, True))
        unseen = (view for view in self._open_alerts(language) if not view.alert.acknowledged_at)
        return {
            "findings": Counter(self.responsible(each) for each in findings if not self.awaits_run(each)),
            "queue": Counter(map(self.responsible, queue)),
            "alerts": Counter(each for view in unseen for each in view.responsible),
        }

    def tasks(self, wanted: Wanted, every: Sequence[Task]) -> list[Task]:
        """An incident fits if one of its open findings does."""
        incidents = {incident for incident, _ in self._incident_days(wanted)}

        def fits(task: Task) -> bool:
            if task.incident:
                return task.incident.id in incidents
            duties = [Responsible(task.owner, task.due), *task.further]
            is_chosen = task.interface.id in wanted.search.interface_ids and not wanted.asks_for_records
            return is_chosen and any(map(wanted.fits, duties))

        return [task for task in every if any(map(fits, task.sharers or [task]))]

    def alerts(self, wanted: Wanted, language: Language) -> list[AlertView]:
        """Days and times ask for the records that an alert tells of or, without any, for when it was raised."""
        ids, config = wanted.search.interface_ids, self._workspace.config
        every = [view for view in self._open_alerts(language) if view.alert.interface_id in ids]
        every = [view for view in every if any(map(wanted.fits, view.responsible))]
        if not wanted.search.texts and replace(wanted.search.wanted, state=None) == Filter():
            return every
        found = self._incident_days(Wanted(wanted.search))
        incidents = {each: incident_views(self._ledger, config, each, _OPEN) for each in ids}
        return [view for view in every if self._is_about(view, incidents[view.alert.interface_id], found, wanted)]

    def _is_about(
        self, view: AlertView, incidents: Iterable[IncidentView], found: set[tuple[str, str | None]], wanted: Wanted
    ) -> bool:
        alert, period = view.alert, wanted.search.wanted
        if told := {each.id for each in incidents if tells_of(alert, each)}:
            is_daily = alert.rule is AlertRule.DAILY_DIFFERENCE
            return any(incident in told and (not is_daily or day == alert.subject) for incident, day in found)
        at, day = alert.raised_at, day_of(alert.raised_at, self._workspace.config.zone)
        in_days = (period.first_day or day) <= day <= (period.last_day or day)
        return not wanted.asks_for_records and in_days and (period.since or at) <= at <= (period.until or at)

    def _incident_days(self, wanted: Wanted) -> set[tuple[str, str | None]]:
        return {(each.incident or rest_id(each.interface_id, each.kind), each.day) for each in self.every(wanted)}

    def _open_alerts(self, language: Language) -> list[AlertView]:
        ledger, config = self._ledger, self._workspace.config
        views = [
            view for each in config.interface for view in standing_of(ledger, config, each, _OPEN, language).alerts
        ]
        for gone in known_interfaces(self._workspace).keys() - self._duties.keys():
            left = alerts.alerts_of(ledger, gone, AlertState.OPEN)
            views += [alert_view(each, language, [Responsible(each.owner, each.due)]) for each in left]
        return newest_first(views)


@dataclass(frozen=True)
class Load:
    mine: int
    mine_overdue: int
    overdue: int  # everyone's
    unowned: int


def load_of(waiting: Counter[Responsible], person: str, clock: int) -> Load:
    def count(person: str | None, overdue_at: int | None) -> int:
        wanted = Wanted(Search([], _OPEN), person, overdue_at)
        return sum(records for each, records in waiting.items() if wanted.fits(each))

    unowned = sum(records for each, records in waiting.items() if not each.owner)
    return Load(count(person, None), count(person, clock), count(None, clock), unowned)
