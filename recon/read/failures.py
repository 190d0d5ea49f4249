"""Logs that could not be read to their end, and archive files that are damaged."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

from recon.archive.archive import Archive
from recon.archive.catalog import (
    EventSet,
    FailedFile,
    FileState,
    LogFile,
    Presence,
    WrittenEvents,
    day_span,
    instant_span,
)
from recon.model.clock import day_of
from recon.model.event import LineCounts, split_at_zip
from recon.model.finding import Gap, GapCause, gap_id
from recon.model.keys import stable_id
from recon.read.fingerprint import Sighting, has_rotations, is_rotation, pattern_for, signature
from recon.read.scan import Scan
from recon.read.source import OpenSource, ReadResult
from recon.read.task import ReadTask
from recon.sources.places.zips import Stat, stored_file
from recon.support.text import counted

# A file that failed keeps its source failed after it is gone. Otherwise rotation would turn its days green.

# A smaller file is simply tried again, in case the cause lay outside it.
_COSTLY_SIZE = 2**20


def dismissed_files(source: OpenSource) -> list[FailedFile]:
    entries = list(source.catalog.failed_files.values())
    return [each for each in entries if each.state is FileState.DISMISSED and each.side is source.side]


def is_dismissed(entry: FailedFile, sighting: Sighting) -> bool:
    """The same error page on another night stands for another export, so it fails again."""
    if sighting.sha256 != entry.sha256:
        return False
    return bool(entry.first_record) or entry.written == _written(sighting)


def is_unchanged(source: OpenSource, entry: FailedFile, name: str, stat: Stat) -> bool:
    """Whether it can be left unopened."""
    if entry.state is FileState.DISMISSED:
        return entry.places[name] in (signature(stat), "")  # without a signature, it could never be opened
    fails_alike = entry.rules_hash == _rules(source) and not source.task.reread and not source.catalog.lost()
    return entry.places[name] == signature(stat) and entry.size >= _COSTLY_SIZE and fails_alike


def place_failed(source: OpenSource, entry: FailedFile, name: str, stat: Stat) -> ReadResult:
    """Notes that it is still there, and says again what became of it."""
    places = {**source.catalog.failed_files[entry.id].places, name: signature(stat)}
    source.catalog.put(replace(entry, name=name, places=places, last_read=source.task.clock))
    if entry.state is FileState.DISMISSED:
        return ReadResult(notes=[f"{name} is skipped: it was withdrawn"])
    return ReadResult(counts=entry.counts, problems=entry.problems, errors=[f"{name}: {entry.failure}"])


def note_failure(
    source: OpenSource, name: str, failure: str, sighting: Sighting | None = None, done: Scan | None = None
) -> None:
    """Without a sighting it could not be opened, and without a scan not read."""
    clock, events = source.task.clock, done.events if done else ()
    entry = _earlier_failure(source, name, sighting, events) or FailedFile(
        id=next(source.archive.ids[source.side]),
        side=source.side,
        source=source.name,
        name=name,
        first_read=clock,
        last_read=clock,
        # It can hold nothing from after it was written.
        last_instant=min(_written(sighting), clock) if sighting else clock,
    )
    entry = replace(
        entry,
        name=name,
        failure=failure,
        places={name: signature(sighting.stat) if sighting else ""},
        source=source.name,
        last_read=clock,
        rules_hash=_rules(source) if done else "",
        counts=done.counts if done else LineCounts(),
        problems=dict(done.problems) if done else {},
    )
    if sighting:
        entry = replace(entry, sha256=sighting.sha256, size=sighting.size, written=_written(sighting))
    if done and (span := instant_span(events)):
        entry = replace(entry, first_record=done.first_record, first_instant=span[0], last_instant=span[1])
    source.catalog.put(entry)


def _rules(source: OpenSource) -> str:
    return stable_id(source.rules_hash, source.task.interface.on_bad_line, version("interface-recon"))


def _written(sighting: Sighting) -> int:
    return sighting.stat.st_mtime_ns // 1000


def _earlier_failure(
    source: OpenSource, name: str, sighting: Sighting | None, events: Sequence[WrittenEvents]
) -> FailedFile | None:
    # What a person has given up must not take a new failure with it.
    closed = source.task.closed_findings
    free = [entry for entry in source.failed_files() if not entry.places and entry.finding_id not in closed]
    if sighting is None:
        return next((entry for entry in free if entry.name == name), None)
    earlier = [entry for entry in free if _continues(sighting, entry)]
    earlier += [entry for entry in free if entry.name == name and _covers(source, entry, sighting, events)]
    return earlier[0] if earlier else None


def settle_failures(source: OpenSource, read: Sequence[tuple[Sighting, LogFile]]) -> ReadResult:
    """`read` are the files that have changed since the last run, and were read to their end."""
    errors = []
    for entry in source.failed_files():
        if entry.places:
            continue
        if _hides_nothing(source, entry) or any(_is_mended(source, entry, *each) for each in read):
            source.catalog.put(replace(entry, state=FileState.MENDED))
        elif entry.finding_id not in source.task.closed_findings:
            errors.append(
                f"{entry.name} is gone, and was never read to its end ({entry.failure})."
                f" Put it back, or give it up: recon close {entry.finding_id} --reason ..."
            )
    return ReadResult(errors=errors)


def _hides_nothing(source: OpenSource, entry: FailedFile) -> bool:
    """It has turned out to be a quiet day's log, or no log at all: it has no record, and `path` now leaves it out."""
    config = source.task.config
    if entry.is_empty and has_rotations(entry.name, source.folder):
        return True
    if entry.first_record or is_rotation(entry.name) or pattern_for(entry.name, source.settings.path or (), config):
        return False
    return os.path.lexists(stored_file(source.folder / entry.name))


def _is_mended(source: OpenSource, entry: FailedFile, sighting: Sighting, file: LogFile) -> bool:
    if _continues(sighting, entry):
        return True
    same_start = bool(entry.first_record) and entry.first_record == file.first_record
    same_name = entry.name in (sighting.name, split_at_zip(sighting.name)[0])
    takes_its_place = same_start or same_name or sighting.begins_with(entry)
    is_counted = file.state is FileState.COUNTED
    return is_counted and takes_its_place and _covers(source, entry, sighting, source.catalog.last_reading(file))


def _continues(sighting: Sighting, entry: FailedFile) -> bool:
    """Whether it is the same file. Half a header begins every export, so that proves nothing."""
    if sighting.sha256 == entry.sha256 and (entry.size or entry.name == sighting.name):
        return True
    return sighting.begins_with(entry) and (bool(entry.first_record) or entry.size > sighting.first_line_size)


def _covers(source: OpenSource, entry: FailedFile, sighting: Sighting, events: Sequence[WrittenEvents]) -> bool:
    """Whether other content is about the same time as the failed file."""
    if source.settings.snapshot:
        return True  # it stands for all time
    span, zone = instant_span(events), source.task.config.zone
    if entry.first_record:
        return bool(span and span[0] <= (entry.first_instant or entry.last_instant) and entry.last_instant <= span[1])
    day = day_of(entry.last_instant, zone)
    written = day_of(min(_written(sighting), source.task.clock), zone)
    return written == day or bool(span and day_of(span[0], zone) < day)


# An archive file that is damaged or missing. Its events are read again from their log, or else they are a gap.


def is_in_log(event_set: EventSet) -> bool:
    return event_set.presence in (Presence.CURRENT, Presence.LAST_LINE)


def set_aside_damaged(archive: Archive, thorough: bool) -> None:
    """Before reading. A file that has been restored counts again."""
    catalog = archive.catalog
    needed = [each for each in catalog.event_sets.values() if each.presence is not Presence.WITHDRAWN]
    for name in {each.segment for each in needed}:
        is_lost = archive.fault(name, thorough) is not None
        catalog.segments[name] = replace(catalog.segments[name], lost=is_lost)
    for each in filter(is_in_log, catalog.lost()):
        file = catalog.files[each.file_id]
        catalog.put(replace(file, whole=False, places=dict.fromkeys(file.places, "")))  # so it is read again


def settle_lost_events(source: OpenSource, file: LogFile, done: Scan, *, has_them_all: bool) -> None:
    """Before a new reading of the file is entered. `has_them_all`: it is of the same lines, and perhaps more."""
    catalog = source.catalog
    lost = [each for each in catalog.lost() if each.file_id == file.id and is_in_log(each)]
    if not (has_them_all or source.settings.snapshot):
        catalog.put(*(replace(each, presence=Presence.VANISHED) for each in lost))
    elif not done.error:
        back = [each for each in lost if not file.is_query or _is_within(each, done)]
        catalog.put(*(replace(each, presence=Presence.VANISHED) for each in lost))
        catalog.drop(back)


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
            catalog.fill(gap)
    catalog.put(*(_gap(task, archive, catalog.files[file_id], lost) for file_id, lost in by_file.items()))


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
        reason=f"the archive file {paths} is missing or damaged. It held {counted(events, 'event')} of {file.name},"
        " which no longer has them. Restore the archive file from a backup, or put that log back",
    )
