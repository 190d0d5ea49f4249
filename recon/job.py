"""The way of a run. Each stage is a plain function that returns its result.

    read -> gaps -> plan -> match -> store -> flows -> incidents -> alerts -> commit -> report

commands/run.py is the frame around it: the lock, the heartbeat and the record of the run.
"""

from collections.abc import Iterable
from pathlib import Path

import sqlalchemy as sa

from recon.alerts.watch import Observation, backlog_marks, update_alerts
from recon.archive.archive import Archive, compact
from recon.flows.journeys import Reconciled
from recon.flows.stage import follow_flows, judged_until
from recon.gaps.stage import find_gaps
from recon.incidents.stage import explain
from recon.ledger import catalog, days, findings, interfaces, queue, results, runs
from recon.match import lookups
from recon.match.engine import Engine
from recon.match.healing import healed_vanished
from recon.match.matcher import Matcher
from recon.match.plan import Plan, Stored, plan
from recon.match.stage import ExistingFindings, match
from recon.match.twins import find_twins
from recon.match.vanished import vanished
from recon.model.run import Scope
from recon.model.vocabulary import Kind, Match, Side
from recon.read.stage import read
from recon.read.task import ReadTask
from recon.report.publish import publish
from recon.report.summary import Summary, summarise
from recon.store import store, store_vanished
from recon.support.text import printable
from recon.workspace import Workspace


def run_stages(
    workspace: Workspace, engine: Engine | None, tasks: Iterable[tuple[Archive, ReadTask]], scope: Scope
) -> list[Summary]:
    """Up to the alerts. `engine` matches, if DuckDB does not."""
    reconciled = [_reconcile(workspace, engine, archive, task, scope) for archive, task in tasks]
    by_id = {each.interface.id: each for each in reconciled}
    follow_flows(workspace.ledger, workspace.config, by_id)
    stuck_before = judged_until(workspace.config, by_id)
    return [_conclude(workspace, each, scope, stuck_before.get(each.interface.id)) for each in reconciled]


def _reconcile(
    workspace: Workspace, engine: Engine | None, archive: Archive, task: ReadTask, scope: Scope
) -> Reconciled:
    ledger, duck = workspace.ledger, workspace.duck
    changes = read(task, archive, duck)
    seen = find_gaps(task, archive, duck, changes)
    matcher = workspace.matcher(task.interface, archive, task.clock)
    planned = plan(matcher, _stored(ledger, task), changes, seen, scope)
    matched = match(matcher, engine, planned, _existing_findings(ledger, task, planned))
    store(ledger, task, archive.catalog, changes, planned, matched)
    if not planned.source_failed:
        _report_vanished(ledger, task, matcher, planned)
        _suggest_pairs(ledger, matcher)
    return Reconciled(task, changes, matcher, planned)


def _conclude(workspace: Workspace, reconciled: Reconciled, scope: Scope, stuck_before: int | None) -> Summary:
    ledger, task, archive = workspace.ledger, reconciled.task, reconciled.matcher.archive
    failure = explain(ledger, reconciled.matcher, reconciled.plan, task.run, stuck_before)
    observed = _observed(ledger, reconciled, scope)
    alerts = update_alerts(ledger, task.config, task.interface, observed)
    compact(archive)
    catalog.save(ledger, archive.catalog)
    summary = summarise(
        ledger, task, archive.catalog, reconciled.changes, reconciled.plan, alerts, observed.open_counts, scope.ranged
    )
    if failure is None:
        return summary
    note = f"  note: the findings are complete, but the search for their causes failed: {failure}. Please report this"
    return Summary(summary.status, [*summary.lines, note])


def commit_and_report(workspace: Workspace, run_id: int, summary: Summary) -> Path:
    runs.mark_committed(workspace.ledger, run_id, summary.status)
    runs.append_output(workspace.ledger, run_id, list(map(printable, summary.lines)))
    workspace.ledger.commit()  # the one commit point
    return publish(workspace, run_id)


# What the stages need from the ledger.


def _stored(ledger: sa.Connection, task: ReadTask) -> Stored:
    rows = days.rows_of(ledger, task.interface.id)
    return Stored(interfaces.state_of(ledger, task.interface.id), {row.day: row for row in rows})


def _existing_findings(ledger: sa.Connection, task: ReadTask, planned: Plan) -> ExistingFindings:
    they_move = task.interface.match is Match.LATEST and not planned.source_failed  # from day to day, with their keys
    of_keys = results.existing_findings(ledger, task.interface.id, planned.reviewed, they_move)
    return ExistingFindings(task.source_findings, of_keys)


def _report_vanished(ledger: sa.Connection, task: ReadTask, matcher: Matcher, planned: Plan) -> None:
    existing = results.existing_findings(
        ledger, task.interface.id, planned.covered | planned.reviewed, kind=Kind.VANISHED
    )
    found = vanished(matcher, planned)
    store_vanished(
        ledger, task, planned, found.findings, healed_vanished(existing, found.keys, matcher.archive.catalog)
    )


def _suggest_pairs(ledger: sa.Connection, matcher: Matcher) -> None:
    sent, booked = findings.twin_candidates(ledger, matcher.interface.id)
    findings.replace_twins(ledger, matcher.interface.id, find_twins(matcher, sent, booked))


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
