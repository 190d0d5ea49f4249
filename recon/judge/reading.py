"""Reads an interface's sources and notes what was read, in the run's transaction."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from recon.archive.store import Store
from recon.ledger import sources as ledger_sources
from recon.ledger.findings import closed_ids
from recon.ledger.tables import interfaces
from recon.model.vocabulary import Kind, Outcome, Row, SourceState
from recon.read.history.context import Intake, SourceResult
from recon.read.history.sources import read_sources
from recon.workspace import Workspace

_FILES_NAMED = 5
_ERRORS_KEPT = 20


def read_interface(workspace: Workspace, intake: Intake) -> list[SourceResult]:
    ledger, interface_id = workspace.ledger, intake.interface.id
    intake.last_good_reads = ledger_sources.last_good_reads(ledger, interface_id)
    intake.closed_lines = closed_ids(ledger, interface_id, Kind.UNREADABLE)
    pruned_before = ledger.scalar(sa.select(interfaces.c.pruned_before).where(interfaces.c.id == interface_id))
    if pruned_before and not intake.store.damaged():
        intake.unpruned = _without_pruned(workspace, intake.store, date.fromisoformat(pruned_before))
    results = read_sources(intake, workspace.duck)
    ledger_sources.replace(ledger, interface_id, [_row(intake, result) for result in results])
    return results


def _without_pruned(workspace: Workspace, store: Store, before: date) -> Callable[[pa.Table], pa.Table]:
    """What `recon prune` has removed must not come back when a log is read again."""
    old = store.select(portion for portion in store.catalog.live() if portion.touches(date.min, before))
    spared = workspace.duck.table(f"select distinct key from {old.sql} where day < '{before}' and key is not null")[
        "key"
    ]

    def unpruned(events: pa.Table) -> pa.Table:
        is_old = pc.and_(pc.less(events["day"], before), pc.not_equal(events["outcome"], Outcome.UNREADABLE.value))
        pruned = pc.and_(is_old, pc.and_(pc.is_valid(events["key"]), pc.invert(pc.is_in(events["key"], spared))))
        return events.filter(pc.invert(pruned.fill_null(False)))

    return unpruned


def _row(intake: Intake, result: SourceResult) -> Row:
    first, last = result.span or (None, None)
    good = (
        intake.last_good_reads.get((result.side, result.name)) if result.state is SourceState.FAILED else intake.clock
    )
    return {f"{name}_lines": count for name, count in asdict(result.counts).items()} | {
        "side": result.side.value,
        "name": result.name,
        "state": result.state.value,
        "location": result.location,
        "first_time": first,
        "last_time": last,
        "last_good_read": good,
        "file_count": len(result.files),
        "files": result.files[-_FILES_NAMED:],
        "errors": result.errors[:_ERRORS_KEPT],
        "problems": dict(result.problems.most_common(5)),
        "notes": result.notes[:_ERRORS_KEPT],
    }
