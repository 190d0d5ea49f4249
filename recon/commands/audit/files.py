"""Which files were read for the month, and under which settings."""

from collections.abc import Iterator

from recon.archive.archive import Archive
from recon.commands.audit.month import Month
from recon.config.settings import Interface
from recon.ledger import readings, trail
from recon.model.listed import Listed
from recon.model.trail import TracedReading
from recon.workspace import Workspace


def readings_for(workspace: Workspace, interface: Interface, archive: Archive, month: Month) -> Iterator[TracedReading]:
    """Those made in the month and, of each file with events in the month, the first one after it."""
    event_sets = archive.catalog.event_sets.values()
    awaited = {each.file_id for each in event_sets if each.touches(month.first_day, month.last_day)}
    done: set[int] = set()
    for reading in readings.since(workspace.ledger, interface.id, month.start):
        if reading.file_id in done:
            continue
        if reading.clock <= month.end:
            yield reading
        elif reading.file_id in awaited:
            done.add(reading.file_id)
            yield reading


def file_row(reading: TracedReading, month: Month) -> Listed:
    return {"side": reading.side.value, "file": reading.name, "read": month.time(reading.clock)}


def settings_used(workspace: Workspace, month: Month, reading_runs: set[int]) -> Iterator[Listed]:
    for sha256, clocks in trail.clocks_by_settings(workspace.ledger, month.start, month.end, reading_runs).items():
        yield {
            "sha256": sha256,
            "runs": len(clocks),
            "first_run": month.time(clocks[0]),
            "last_run": month.time(clocks[-1]),
        }
