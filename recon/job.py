"""The interfaces' way through a run. commands/run.py is the frame around it, and publishes the report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from recon.alerts.watch import Observation, backlog_marks, update_alerts
from recon.archive.archive import Archive
from recon.archive.compaction import compact
from recon.flows.journeys import Reconciled
from recon.gaps.stage import find_gaps
from recon.ledger import catalog, days, findings, interfaces, results, twins
from recon.match import lookups
from recon.match.engine import Engine
from recon.match.plan import Plan, Stored, plan
from recon.match.stage import KnownFindings, Matched, match
from recon.match.together import answered_together
from recon.match.twins import find_twins
from recon.model.run import InterfaceState, Scope
from recon.model.vocabulary import Match, Side
from recon.read.stage import read
from recon.read.task import ReadTask
from recon.report.summary import Summary, summarise
from recon.store.stage import store
from recon.workspace import Workspace


@dataclass(frozen=True)
class _Begun:
    """An interface that is read and planned, and whose engine knows what to match."""

    reconciled: Reconciled
    matched: Callable[[], Matched]


def reconcile_interfaces(
    workspace: Workspace, spark: Engine | None, tasks: Iterable[tuple[Archive, ReadTask]], scope: Scope
) -> list[Reconciled]:
    """Up to the stored results, in order. Flows add to them before `conclude`."""
    begun = (_begin(workspace, spark, archive, task, scope) for archive, task in tasks)
    memory = workspace.config.memory_bytes
    ready = answered_together(workspace.duck, memory, begun, lambda each: each.reconciled.matcher.engine)
    return [_finish(workspace, each) for each in ready]


def _begin(workspace: Workspace, spark: Engine | None, archive: Archive, task: ReadTask, scope: Scope) -> _Begun:
    # These two add to the archive's catalog, the one thing that is changed in place.
    changes = read(task, archive, workspace.duck)
    seen = find_gaps(task, archive, workspace.duck, changes)
    matcher = workspace.matcher(task.interface, archive, task.clock, spark)
    planned = plan(matcher, _stored(workspace.ledger, task), changes, seen, scope)
    matcher.engine.clear()
    matched = match(matcher, workspace.duck, planned, _known_findings(workspace.ledger, task, planned))
    return _Begun(Reconciled(task, changes, matcher, planned), matched)


def _finish(workspace: Workspace, begun: _Begun) -> Reconciled:
    ledger, reconciled = workspace.ledger, begun.reconciled
    task, changes, matcher, planned = reconciled.task, reconciled.changes, reconciled.matcher, reconciled.plan
    store(ledger, workspace.duck, task, matcher.archive.catalog, changes, planned, begun.matched())
    if not planned.source_failed:
        twins.replace(ledger, task.interface.id, find_twins(matcher, *twins.singles(ledger, task.interface.id)))
    matcher.engine.clear()
    return reconciled


def conclude(workspace: Workspace, reconciled: Reconciled, scope: Scope) -> Summary:
    task, changes, matcher, planned = reconciled.task, reconciled.changes, reconciled.matcher, reconciled.plan
    ledger, interface, archive = workspace.ledger, task.interface, matcher.archive
    state = interfaces.state_of(ledger, interface.id)
    assert state, "`store` has saved it"
    counts = findings.open_counts(ledger, interface.id)
    alerts = update_alerts(ledger, task.config, interface, _observed(reconciled, state, counts, scope))
    matcher.engine.clear()

    compact(archive)
    catalog.save(ledger, archive.catalog)
    return summarise(ledger, task, archive.catalog, changes, planned, alerts, counts, scope.ranged)


def _stored(ledger: sa.Connection, task: ReadTask) -> Stored:
    rows = days.rows_of(ledger, task.interface.id)
    return Stored(interfaces.state_of(ledger, task.interface.id), {row.day: row for row in rows})


def _known_findings(ledger: sa.Connection, task: ReadTask, planned: Plan) -> KnownFindings:
    they_move = task.interface.match is Match.LATEST and not planned.source_failed  # from day to day, with their keys
    return KnownFindings(task.unseen, results.standing_findings(ledger, task.interface.id, planned.review, they_move))


def _observed(
    reconciled: Reconciled, state: InterfaceState, counts: list[findings.OpenCount], scope: Scope
) -> Observation:
    changes, matcher, planned = reconciled.changes, reconciled.matcher, reconciled.plan
    failed = [source.label for source in changes.failed_sources]
    known_until = changes.known_until(Side.BOOKED) or matcher.clock
    marks = backlog_marks(matcher.config, matcher.interface, known_until, state.last_sent)
    backlog = lookups.backlog(matcher, marks) if marks and not (scope.ranged or failed) else []
    return Observation(
        clock=matcher.clock,
        first_day=planned.first_day,
        last_day=planned.last_day,
        open_counts=counts,
        ranged=scope.ranged,
        failed_sources=failed,
        booked_known_until=known_until,
        backlog=backlog,
    )
