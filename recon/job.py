"""One interface's way through a run. commands/run.py is the frame around it, and publishes the report."""

import sqlalchemy as sa

from recon.alerts.watch import Observation, backlog_marks, update_alerts
from recon.archive.archive import Archive
from recon.archive.compaction import compact
from recon.flows.journeys import Reconciled
from recon.gaps.stage import find_gaps
from recon.ledger import catalog, days, interfaces, results, twins
from recon.match import lookups
from recon.match.engine import Engine
from recon.match.matcher import Matcher
from recon.match.plan import Plan, Stored, plan
from recon.match.stage import KnownFindings, match
from recon.match.twins import find_twins
from recon.model.run import InterfaceState, Scope
from recon.model.vocabulary import Match, Side
from recon.read.stage import read
from recon.read.task import Changes, ReadTask
from recon.report.summary import Summary, summarise
from recon.store.stage import store
from recon.workspace import Workspace


def reconcile_interface(
    workspace: Workspace, engine: Engine, archive: Archive, task: ReadTask, scope: Scope
) -> Reconciled:
    """Up to the stored results. Flows add to them before `conclude`."""
    ledger, interface = workspace.ledger, task.interface

    # These two add to the archive's catalog, the one thing that is changed in place.
    changes = read(task, archive, workspace.duck)
    seen = find_gaps(task, archive, workspace.duck, changes)
    matcher = workspace.matcher(interface, archive, task.clock, engine)
    planned = plan(matcher, _stored(ledger, task), changes, seen, scope)
    matched = match(matcher, workspace.duck, planned, _known_findings(ledger, task, planned))
    store(ledger, workspace.duck, task, archive.catalog, changes, planned, matched)
    if not planned.source_failed:
        twins.replace(ledger, interface.id, find_twins(matcher, *twins.singles(ledger, interface.id)))
    return Reconciled(task, changes, matcher, planned)


def conclude(workspace: Workspace, reconciled: Reconciled, scope: Scope) -> Summary:
    task, changes, matcher, planned = reconciled.task, reconciled.changes, reconciled.matcher, reconciled.plan
    ledger, interface, archive = workspace.ledger, task.interface, matcher.archive
    state = interfaces.state_of(ledger, interface.id)
    assert state, "`store` has saved it"
    alerts = update_alerts(ledger, task.config, interface, _observed(matcher, changes, planned, state, scope))

    compact(archive)
    catalog.save(ledger, archive.catalog)
    return summarise(ledger, task, archive.catalog, changes, planned, alerts, scope.ranged)


def _stored(ledger: sa.Connection, task: ReadTask) -> Stored:
    rows = days.rows_of(ledger, task.interface.id)
    return Stored(interfaces.state_of(ledger, task.interface.id), {row.day: row for row in rows})


def _known_findings(ledger: sa.Connection, task: ReadTask, planned: Plan) -> KnownFindings:
    they_move = task.interface.match is Match.LATEST and not planned.source_failed  # from day to day, with their keys
    return KnownFindings(task.unseen, results.standing_findings(ledger, task.interface.id, planned.reviewed, they_move))


def _observed(matcher: Matcher, changes: Changes, planned: Plan, state: InterfaceState, scope: Scope) -> Observation:
    failed = [source.label for source in changes.failed_sources]
    known_until = changes.known_until(Side.BOOKED) or matcher.clock
    marks = backlog_marks(matcher.config, matcher.interface, known_until, state.last_sent)
    backlog = lookups.backlog(matcher, marks) if marks and not (scope.ranged or failed) else []
    return Observation(
        clock=matcher.clock,
        first_day=planned.first_day,
        last_day=planned.last_day,
        ranged=scope.ranged,
        failed_sources=failed,
        booked_known_until=known_until,
        backlog=backlog,
    )
