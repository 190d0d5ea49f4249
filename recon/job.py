"""The interfaces' way through a run. commands/run.py is the frame around it, and publishes the report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from recon.alerts.watch import Observation, backlog_marks, update_alerts
from recon.archive.archive import Archive, compact
from recon.flows.journeys import Reconciled
from recon.gaps import find_gaps
from recon.ledger import catalog, days, findings, interfaces, queue, results
from recon.match import lookups
from recon.match.engine import Engine
from recon.match.plan import Plan, Stored, plan
from recon.match.stage import KnownFindings, Matched, match
from recon.match.together import Pending, resolved
from recon.match.twins import find_twins
from recon.model.queue import MessageGroup
from recon.model.run import Scope
from recon.model.vocabulary import Match, Side
from recon.read.stage import read
from recon.read.task import ReadTask
from recon.report.summary import Summary, summarise
from recon.store.stage import store
from recon.workspace import Workspace


@dataclass(frozen=True)
class Conclusion:
    summary: Summary
    queue: Sequence[MessageGroup]  # for the report: after an outage, summing it up again would take long


def reconcile_interfaces(
    workspace: Workspace, spark: Engine | None, tasks: Iterable[tuple[Archive, ReadTask]], scope: Scope
) -> list[Reconciled]:
    """Up to the stored results. Flows add to them before `conclude`.

    Each stage takes them in order. Small ones wait for each other, so that the engine answers many at once.
    """
    duck, memory = workspace.duck, workspace.config.memory_bytes
    planned = resolved(duck, memory, (_planned(workspace, spark, archive, task, scope) for archive, task in tasks))
    matched = resolved(duck, memory, (_matched(workspace, each) for each in planned))
    return [_store(workspace, *each) for each in matched]


def _planned(
    workspace: Workspace, spark: Engine | None, archive: Archive, task: ReadTask, scope: Scope
) -> Pending[Reconciled]:
    # These two add to the archive's catalog, the one thing that is changed in place.
    changes = read(task, archive, workspace.duck)
    seen = find_gaps(task, archive, workspace.duck, changes)
    matcher = workspace.matcher(task.interface, archive, task.clock, spark)
    planned = plan(matcher, _stored(workspace.ledger, task), changes, seen, scope)
    return Pending(matcher.engine, lambda: Reconciled(task, changes, matcher, planned()))


def _matched(workspace: Workspace, each: Reconciled) -> Pending[tuple[Reconciled, Matched]]:
    matched = match(each.matcher, workspace.duck, each.plan, _known_findings(workspace.ledger, each.task, each.plan))
    return Pending(each.matcher.engine, lambda: (each, matched()))


def _store(workspace: Workspace, each: Reconciled, matched: Matched) -> Reconciled:
    ledger, matcher, interface = workspace.ledger, each.matcher, each.interface
    store(ledger, workspace.duck, each.task, matcher.archive.catalog, each.changes, each.plan, matched)
    if not each.plan.source_failed:
        findings.replace_twins(
            ledger, interface.id, find_twins(matcher, *findings.twin_candidates(ledger, interface.id))
        )
        matcher.engine.clear()
    return each


def conclude(workspace: Workspace, reconciled: Reconciled, scope: Scope) -> Conclusion:
    task, changes, matcher, planned = reconciled.task, reconciled.changes, reconciled.matcher, reconciled.plan
    ledger, interface, archive = workspace.ledger, task.interface, matcher.archive
    observed = _observed(ledger, reconciled, scope)
    alerts = update_alerts(ledger, task.config, interface, observed)
    matcher.engine.clear()

    compact(archive)
    catalog.save(ledger, archive.catalog)
    summary = summarise(ledger, task, archive.catalog, changes, planned, alerts, observed.open_counts, scope.ranged)
    return Conclusion(summary, observed.queue)


def _stored(ledger: sa.Connection, task: ReadTask) -> Stored:
    rows = days.rows_of(ledger, task.interface.id)
    return Stored(interfaces.state_of(ledger, task.interface.id), {row.day: row for row in rows})


def _known_findings(ledger: sa.Connection, task: ReadTask, planned: Plan) -> KnownFindings:
    they_move = task.interface.match is Match.LATEST and not planned.source_failed  # from day to day, with their keys
    return KnownFindings(task.unseen, results.standing_findings(ledger, task.interface.id, planned.review, they_move))


def _observed(ledger: sa.Connection, reconciled: Reconciled, scope: Scope) -> Observation:
    changes, matcher, planned = reconciled.changes, reconciled.matcher, reconciled.plan
    state = interfaces.state_of(ledger, matcher.interface.id)
    assert state, "`store` has saved it"
    failed = [source.label for source in changes.failed_sources]
    known_until = changes.known_until(Side.BOOKED) or matcher.clock
    marks = backlog_marks(matcher.config, matcher.interface, known_until, state.last_sent)
    backlog = lookups.backlog(matcher, marks) if marks and not (scope.ranged or failed) else []
    return Observation(
        clock=matcher.clock,
        first_day=planned.first_day,
        last_day=planned.last_day,
        open_counts=findings.open_counts(ledger, state.id),
        queue=queue.timed_groups_of(ledger, state.id),
        ranged=scope.ranged,
        failed_sources=failed,
        booked_known_until=known_until,
        backlog=backlog,
    )
