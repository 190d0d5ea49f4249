"""Everything that the report shows, read from the ledger."""

from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection

from recon.config.settings import Config, Interface
from recon.ledger import catalog, days, runs, search
from recon.ledger.tallies import tallies
from recon.model.clock import DAY, HOUR, ONE_DAY, day_of, day_start
from recon.model.day import PendingKey, Restatement
from recon.model.finding import Change, Sample
from recon.model.message import Message
from recon.model.run import Filter, Run, SourceStatus, scope_of
from recon.model.vocabulary import DayStatus, FindingState, Kind
from recon.report.calendar import Calendar, DayView, calendar
from recon.report.finding_views import FindingView, KindView, finding_views, kind_views
from recon.report.incidents import IncidentView
from recon.report.language import Language
from recon.report.packed_rows import ClosedView, FileNames, closed_view, key_rules, packed_rows
from recon.report.queue_view import BookedAnywayView, QueueView, booked_anyway, queue_view
from recon.report.standing import (
    AlertView,
    Doubt,
    Sight,
    Standing,
    Unconfigured,
    newest_first,
    standing_of,
    unconfigured_interfaces,
)
from recon.report.todo import Task, Todo
from recon.report.verdict import Verdict, verdict_of
from recon.workspace import Workspace

# The run compared with is at least this old, so that neither a rerun nor a run every 15 minutes hides the news.
_A_NIGHT = 20 * HOUR
_SAMPLES = 30
_AHEAD = 14 * DAY  # for maintenance windows
_WORST_FIRST = [None, *DayStatus]  # ends with idle and ok, which the page may fold away
_MOST_ALERTS = 100
_MOST_PENDING = 300
_DUTIES = {"owner": Message("an owner"), "deputy": Message("a deputy"), "deadline": Message("a deadline")}


@dataclass(frozen=True)
class Changes:
    """What has changed since the previous morning."""

    since: int | None  # the clock of the run compared with; without one, everything is news
    findings: dict[Change, Sample]
    restated: list[Restatement]  # the newest few days
    restated_count: int


@dataclass(frozen=True, kw_only=True)
class FunnelStep:
    interface: Interface
    sent: int
    booked: int
    not_sent: int  # though the step before has booked them
    not_booked: int
    open_stuck: int  # findings of any day in scope


@dataclass(frozen=True)
class Funnel:
    """At which step of a flow records stop."""

    name: str
    first_day: date  # with `last_day`: when its records entered the flow
    last_day: date
    steps: list[FunnelStep]

    @property
    def widest(self) -> int:
        return max(max(step.sent, step.booked) for step in self.steps)


@dataclass(frozen=True)
class Window:
    """A maintenance window that the reader should know of."""

    interface: Interface
    since: int
    until: int
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class ReportView:
    """The templates know each field by its name."""

    run: Run
    config: Config
    scope: Filter
    interfaces: dict[str, Interface | Unconfigured]  # those in scope, by id
    files: FileNames
    focus: date  # the day that the report is about: as a rule, yesterday
    verdict: Verdict
    holds_until: int  # from then on, the page calls itself out of date
    tasks: list[Task]
    sources: list[SourceStatus]
    doubts: list[Doubt]
    standings: list[Standing]  # the one with the oldest queued message first
    focus_days: list[DayView]  # one for each interface, the worst first
    calendar: Calendar
    funnels: list[Funnel]
    incidents: list[IncidentView]  # the open ones
    kinds: list[KindView]
    sample_views: dict[str, FindingView]  # of the samples of `kinds`, by id
    closed: ClosedView
    packed: str  # the rest of `kinds` and `closed`
    key_rules: dict[str, list[dict[str, object]]]
    pending: dict[str, list[PendingKey]]  # the oldest of each interface that has any, by its id
    queue: QueueView
    booked_anyway: BookedAnywayView
    alerts: list[AlertView]  # the newest
    alert_count: int
    unassigned: dict[tuple[Message, ...], list[str]]  # the interfaces that lack one of `_DUTIES`, by what they lack
    changes: Changes
    maintenance: list[Window]


def report_view(workspace: Workspace, run: Run, language: Language) -> ReportView:
    config = workspace.config
    ledger = workspace.ledger
    scope = scope_of(run)
    still_open = replace(scope, state=FindingState.OPEN)
    interfaces = config.named(scope.interface)
    standings = [standing_of(ledger, config, interface, still_open, language) for interface in interfaces]
    unconfigured = unconfigured_interfaces(ledger, config, still_open)
    every: list[Interface | Unconfigured] = [*interfaces, *unconfigured]
    shown = {each.id: each for each in every}
    incidents = [incident for each in standings for incident in each.incidents]
    incidents += [incident for each in unconfigured for incident in each.incidents]
    kinds = kind_views(ledger, incidents, still_open)

    today = day_of(run.clock, config.zone)
    last = min(scope.last_day or today, today)
    focus = max(min(last, today - ONE_DAY), scope.first_day or date.min)

    shown_days = calendar(ledger, config, interfaces, focus, last)
    focus_days = sorted(shown_days.on(focus), key=lambda day: _WORST_FIRST.index(day.row.status if day.row else None))
    alerts = newest_first([alert for standing in standings for alert in standing.alerts])
    tasks = Todo(ledger, config, language, still_open, focus).tasks(standings, unconfigured)
    doubts = Sight(config, run, focus).doubts(standings, unconfigured)
    statuses = {day.row.status for day in focus_days if day.row}
    closed = closed_view(ledger, shown, scope)
    files = {id_: catalog.file_names(ledger, id_) for id_ in shown}
    return ReportView(
        run=run,
        config=config,
        scope=scope,
        interfaces=shown,
        files=files,
        focus=focus,
        verdict=verdict_of({task.rank for task in tasks}, statuses, bool(doubts)),
        holds_until=run.clock + DAY,
        tasks=tasks,
        sources=[source for standing in standings for source in standing.sources],
        doubts=doubts,
        standings=sorted(standings, key=lambda standing: (not standing.queue, standing.oldest_queued or 0)),
        focus_days=focus_days,
        calendar=shown_days,
        funnels=_funnels(ledger, config, scope, scope.first_day or focus - 6 * ONE_DAY, focus),
        incidents=incidents,
        kinds=kinds,
        closed=closed,
        packed=packed_rows(files, shown, kinds, closed, language, run.clock),
        key_rules=key_rules(shown),
        pending=_pending(ledger, standings),
        queue=queue_view(ledger, config, standings),
        booked_anyway=booked_anyway(ledger, interfaces, scope.first_day or focus, last),
        alerts=alerts[:_MOST_ALERTS],
        alert_count=len(alerts),
        unassigned=_unassigned(config, interfaces),
        maintenance=_windows(config, interfaces, _shown_since(config, scope, run.clock), run.clock),
        changes=_changes(ledger, list(shown), run.clock),
        sample_views=_sample_views(workspace, every, kinds, run.clock),
    )


def _sample_views(
    workspace: Workspace, interfaces: list[Interface | Unconfigured], kinds: list[KindView], clock: int
) -> dict[str, FindingView]:
    views = []
    for interface in interfaces:
        samples = [each for kind in kinds for each in kind.samples if each.interface_id == interface.id]
        views += finding_views(workspace, interface, samples, clock)
    return {view.finding.id: view for view in views}


def _pending(ledger: Connection, standings: list[Standing]) -> dict[str, list[PendingKey]]:
    ids = [each.interface.id for each in standings if each.pending]
    return {id_: days.oldest_pending(ledger, id_)[: max(_MOST_PENDING // len(ids), _SAMPLES)] for id_ in ids}


def _shown_since(config: Config, scope: Filter, clock: int) -> int:
    return day_start(scope.first_day, config.zone) if scope.first_day else clock - config.lookback


def _unassigned(config: Config, interfaces: list[Interface]) -> dict[tuple[Message, ...], list[str]]:
    lacking: dict[tuple[Message, ...], list[str]] = {}
    for interface in interfaces:
        gaps = tuple(_DUTIES[name] for name, value in config.duty(interface) if value is None)
        if gaps:
            lacking.setdefault(gaps, []).append(interface.label)
    return lacking


def _changes(ledger: Connection, ids: list[str], clock: int) -> Changes:
    """`ids` are those of the interfaces."""
    previous = runs.last_reconciliation(ledger, unranged=True, until=clock - _A_NIGHT)
    since = previous.clock if previous else 0
    restated = _net_changes(days.restatements_since(ledger, ids, since))
    return Changes(
        since=previous.clock if previous else None,
        findings=search.changed_since(ledger, ids, since, _SAMPLES),
        restated=restated[:_SAMPLES],
        restated_count=len(restated),
    )


def _net_changes(made: list[Restatement]) -> list[Restatement]:
    """One for each day, from its first figures to its last, unless these are the same. The newest day comes first."""
    by_day: dict[tuple[date, str], list[Restatement]] = {}
    for restatement in made:
        by_day.setdefault((restatement.day, restatement.interface_id), []).append(restatement)
    net = [replace(own[0], now=own[-1].now) for _, own in sorted(by_day.items(), reverse=True)]
    return [restatement for restatement in net if restatement.was != restatement.now]


def _funnels(ledger: Connection, config: Config, scope: Filter, first: date, last: date) -> list[Funnel]:
    stuck = Filter(first_day=scope.first_day, last_day=scope.last_day, state=FindingState.OPEN, kind=Kind.STUCK)
    found = []
    for flow in config.flow:
        rows = [row for row in days.flow_days_of(ledger, config.flow_id(flow), first, last) if row.sent]
        steps: list[FunnelStep] = []
        for number, interface in enumerate(config.steps(flow)):
            sent, booked = sum(row.sent[number] for row in rows), sum(row.booked[number] for row in rows)
            step = FunnelStep(
                interface=interface,
                sent=sent,
                booked=booked,
                not_sent=max(0, steps[-1].booked - sent) if steps else 0,
                not_booked=max(0, sent - booked),
                open_stuck=sum(each.findings for each in tallies(ledger, interface.id, stuck)),
            )
            steps.append(step)
        if any(scope.interface in (None, step.interface.name) for step in steps):
            found.append(Funnel(flow.name, first, last, steps))
    return found


def _windows(config: Config, interfaces: list[Interface], since: int, clock: int) -> list[Window]:
    """Those that lasted beyond `since`, or begin soon after `clock`. The newest first."""
    every = [Window(own, *each.span(config.zone), each.reason) for own in interfaces for each in own.maintenance]
    shown = [each for each in every if each.until > since and each.since < clock + _AHEAD]
    return sorted(shown, key=lambda each: -each.since)
