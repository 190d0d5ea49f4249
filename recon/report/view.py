"""Everything that the report shows, read from the ledger."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from recon.config.settings import Config, Interface
from recon.model.clock import ONE_DAY, day_of, day_start
from recon.model.run import Run, SourceStatus
from recon.model.selection import Filter, scope_of
from recon.model.vocabulary import DayStatus, FindingState
from recon.report.changes import Changes
from recon.report.day_views import Calendar, DayView, calendar
from recon.report.finding_views import FindingView, KindView
from recon.report.funnels import Funnel, funnels
from recon.report.language import Language
from recon.report.maintenance import Window, windows
from recon.report.open_items import OpenItems, sample_views
from recon.report.packed_rows import ClosedView, closed_view, key_rules, packed_rows
from recon.report.queue_view import BookedAnywayView, QueueView, booked_anyway, queue_view
from recon.report.sight import Doubt, Sight
from recon.report.standing import AlertView, Standing, newest_first
from recon.report.todo import Rank, Task, Todo
from recon.report.unconfigured import Unconfigured
from recon.workspace import Workspace

_WORST_FIRST = [None, *DayStatus]  # ends with idle and ok, which the page may fold away
_MOST_ALERTS = 100


@dataclass(frozen=True, kw_only=True)
class ReportView:
    """The templates know each field by its name."""

    run: Run
    config: Config
    scope: Filter
    interfaces: dict[str, Interface | Unconfigured]  # those in scope, by id
    focus: date  # the day that the report is about: as a rule, yesterday
    verdict: DayStatus  # of the whole report
    tasks: list[Task]
    sources: list[SourceStatus]
    doubts: list[Doubt]
    standings: list[Standing]  # the one with the oldest queued message first
    focus_days: list[DayView]  # one for each interface, the worst first
    calendar: Calendar
    funnels: list[Funnel]
    kinds: list[KindView]
    sample_views: dict[str, FindingView]  # of the samples of `kinds`, by id
    closed: ClosedView
    packed: str  # the rest of `kinds` and `closed`
    key_rules: dict[str, list[dict[str, object]]]
    queue: QueueView
    booked_anyway: BookedAnywayView
    alerts: list[AlertView]  # the newest
    alert_count: int
    unassigned: dict[str, list[str]]  # the interfaces that lack an owner, a deputy or a deadline, by what they lack
    changes: Changes
    maintenance: list[Window]


def report_view(
    workspace: Workspace, run: Run, language: Language, items: OpenItems, news: Callable[[], Changes]
) -> ReportView:
    """`news` is asked late, since another thread may be reading them."""
    config = workspace.config
    ledger = workspace.ledger
    scope = scope_of(run)
    still_open = replace(scope, state=FindingState.OPEN)
    interfaces = config.named(scope.interface)
    standings, unconfigured = items.standings, items.unconfigured

    today = day_of(run.clock, config.zone)
    last = min(scope.last_day or today, today)
    focus = max(min(last, today - ONE_DAY), scope.first_day or date.min)

    days = calendar(ledger, config, interfaces, focus, last)
    focus_days = sorted(days.on(focus), key=lambda day: _WORST_FIRST.index(day.row.status if day.row else None))
    alerts = newest_first([alert for standing in standings for alert in standing.alerts])
    tasks = Todo(ledger, config, language, still_open, focus).tasks(standings, unconfigured)
    closed = closed_view(ledger, items.interfaces, scope)
    return ReportView(
        run=run,
        config=config,
        scope=scope,
        interfaces=items.interfaces,
        focus=focus,
        verdict=_verdict(tasks, focus_days),
        tasks=tasks,
        sources=[source for standing in standings for source in standing.sources],
        doubts=Sight(config, language, run, focus).doubts(standings, unconfigured),
        standings=sorted(standings, key=lambda standing: (not standing.queue, standing.oldest_queued or 0)),
        focus_days=focus_days,
        calendar=days,
        funnels=funnels(ledger, config, scope, scope.first_day or focus - 6 * ONE_DAY, focus),
        kinds=items.kinds,
        closed=closed,
        packed=packed_rows(ledger, items.interfaces, items.kinds, closed, language, run.clock),
        key_rules=key_rules(items.interfaces),
        queue=queue_view(ledger, config, standings),
        booked_anyway=booked_anyway(ledger, interfaces, scope.first_day or focus, last),
        alerts=alerts[:_MOST_ALERTS],
        alert_count=len(alerts),
        unassigned=_unassigned(config, interfaces),
        maintenance=windows(config, interfaces, _shown_since(config, scope, run.clock), run.clock),
        changes=news(),
        sample_views=sample_views(workspace, items),  # last, because it waits for the evidence
    )


def _verdict(tasks: list[Task], focus_days: list[DayView]) -> DayStatus:
    if tasks:
        return DayStatus.INCOMPLETE if tasks[0].rank is Rank.UNCHECKED else DayStatus.DIFFERENCE
    statuses = {day.row.status for day in focus_days if day.row}
    if statuses <= {DayStatus.IDLE}:
        return DayStatus.IDLE
    return DayStatus.PENDING if DayStatus.PENDING in statuses else DayStatus.OK


def _shown_since(config: Config, scope: Filter, clock: int) -> int:
    return day_start(scope.first_day, config.zone) if scope.first_day else clock - config.lookback


def _unassigned(config: Config, interfaces: list[Interface]) -> dict[str, list[str]]:
    lacking: dict[str, list[str]] = {}
    for interface in interfaces:
        gaps = ", ".join(name for name, value in config.duty(interface) if value is None)
        if gaps:
            lacking.setdefault(gaps, []).append(interface.label)
    return lacking
