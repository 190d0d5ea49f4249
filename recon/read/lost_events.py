"""An archive file that is damaged or missing. Its events are read again from their log, or else they are a gap."""

from collections import defaultdict

from recon.archive.archive import Archive
from recon.archive.catalog import (
    EventSet,
    LogFile,
    Presence,
    day_span,
)
from recon.model.finding import Gap, GapCause, gap_id
from recon.model.message import Message
from recon.read.scan import Scan
from recon.read.source import OpenSource
from recon.read.task import ReadTask


def set_aside_damaged(archive: Archive, thorough: bool) -> None:
    """Before reading. A file that has been restored counts again."""
    catalog = archive.catalog
    needed = [each for each in catalog.event_sets.values() if each.presence is not Presence.WITHDRAWN]
    for name in {each.segment for each in needed}:
        catalog.set_lost(name, archive.fault(name, thorough) is not None)


def settle_lost_events(source: OpenSource, file: LogFile, done: Scan, *, has_them_all: bool) -> None:
    """Before a new reading of the file is entered. `has_them_all`: it is of the same lines, and perhaps more."""
    catalog = source.catalog
    lost = [each for each in catalog.lost() if each.file_id == file.id and each.is_in_log]
    if not (has_them_all or source.settings.snapshot):
        catalog.mark_vanished(lost)
    elif not done.error:
        back = [each for each in lost if not file.is_query or _is_within(each, done)]
        catalog.mark_vanished(lost)
        catalog.replace_events(back, [])  # the new reading has them


def _is_within(lost: EventSet, done: Scan) -> bool:
    """Whether a table still has as many rows on each of its days. They may have been deleted since."""
    rows = sum(each.rows for each in done.events)
    return rows >= lost.rows and all(
        sum(each.per_day.get(day, 0) for each in done.events) >= count for day, count in lost.per_day.items()
    )


def note_lost_events(task: ReadTask, archive: Archive) -> None:
    """After reading: one gap for each log that could not give them again."""
    catalog = archive.catalog
    by_file = defaultdict(list)
    for each in catalog.lost():
        by_file[each.file_id].append(each)
    for gap in catalog.gaps_of(GapCause.LOST_ARCHIVE_FILE):
        if gap.file_id not in by_file:
            catalog.fill_gap(gap)
    for file_id, lost in by_file.items():
        catalog.open_gap(_gap(task, archive, catalog.files[file_id], lost))


def _gap(task: ReadTask, archive: Archive, file: LogFile, lost: list[EventSet]) -> Gap:
    id_ = gap_id(task.interface.id, GapCause.LOST_ARCHIVE_FILE, file.id)
    first, last = task.judged_days(day_span(lost), archive.catalog.gaps.get(id_))
    events = sum(each.rows for each in lost)
    paths = ", ".join(sorted({str(archive.path(each.segment)) for each in lost}))
    return Gap(
        id=id_,
        cause=GapCause.LOST_ARCHIVE_FILE,
        side=file.side,
        source=file.source,
        first_day=first,
        last_day=last,
        file_id=file.id,
        lines=events,
        reason=Message(
            "the archive file {path} is missing or damaged. It held {why} of {name}, which no longer has them."
            " Restore the archive file from a backup, or put that log back",
            path=paths,
            why=Message.plural("{count:,} event", "{count:,} events", count=events),
            name=file.name,
        ),
    )
