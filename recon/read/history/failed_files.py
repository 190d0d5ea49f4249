"""A file that failed keeps its source failed after it is gone. Otherwise rotation would turn its days green."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from recon.archive.catalog import FailedFile, FileState, LogFile, WrittenEvents, instant_span
from recon.model.clock import DAY
from recon.read.history.sighting import Sighting
from recon.read.scan import Scan
from recon.read.source import OpenSource, ReadResult


def note_failure(
    source: OpenSource, name: str, failure: str, sighting: Sighting | None = None, done: Scan | None = None
) -> None:
    """Without a sighting it could not be opened, and without a scan not read."""
    if sighting and not sighting.size and not sighting.broken:
        return  # an empty file hides nothing
    clock, events = source.task.clock, done.events if done else ()
    entry = _earlier_failure(source, name, sighting, events) or FailedFile(
        id=next(source.archive.ids),
        side=source.side,
        source=source.name,
        name=name,
        first_read=clock,
        last_read=clock,
        # It can hold nothing from after it was written.
        last_instant=min(sighting.stat.st_mtime_ns // 1000, clock) if sighting else clock,
    )
    entry = replace(entry, name=name, failure=failure, places={name: ""}, source=source.name)
    if sighting:
        entry = replace(entry, sha256=sighting.sha256, size=sighting.size)
    if done and (span := instant_span(events)):
        entry = replace(entry, first_record=done.first_record, last_instant=span[1])
    source.catalog.put(entry)


def _earlier_failure(
    source: OpenSource, name: str, sighting: Sighting | None, events: Sequence[WrittenEvents]
) -> FailedFile | None:
    free = [entry for entry in source.failed_files() if not entry.places]
    earlier = [entry for entry in free if sighting and sighting.begins_with(entry)]
    earlier += [entry for entry in free if _is_replaced(source, entry, name, events)]
    earlier += [entry for entry in free if entry.name == name and not (sighting and entry.size)]  # unopened
    return earlier[0] if earlier else None


def settle_failures(
    source: OpenSource, present: Collection[str], read: Sequence[tuple[Sighting, LogFile]]
) -> ReadResult:
    """`read` are the files that have changed since the last run, and were read to their end."""
    errors = []
    for entry in source.failed_files():
        if entry.places:
            continue
        # Where someone has narrowed `path`, it was no log.
        left_out = entry.name not in present and source.task.config.resolve(entry.name).exists()
        if left_out or any(_is_mended(source, entry, sighting, file) for sighting, file in read):
            source.catalog.put(replace(entry, state=FileState.MENDED))
        elif entry.finding_id not in source.task.closed_findings:
            errors.append(
                f"{entry.name} is gone, and was never read to its end ({entry.failure})."
                f" Put it back, or give it up: recon close {entry.finding_id} --reason ..."
            )
    return ReadResult(errors=errors)


def _is_mended(source: OpenSource, entry: FailedFile, sighting: Sighting, file: LogFile) -> bool:
    if sighting.begins_with(entry):
        return True
    events = source.catalog.last_reading(file)
    span = instant_span(events)
    same_start = bool(entry.first_record) and entry.first_record == file.first_record
    reaches_as_far = span is not None and span[1] >= entry.last_instant
    return (same_start and reaches_as_far) or _is_replaced(source, entry, sighting.name, events)


def _is_replaced(source: OpenSource, entry: FailedFile, name: str, events: Sequence[WrittenEvents]) -> bool:
    """Other content under the same name, unless it begins after the old one ended, as a rotated log does."""
    if entry.name != name:
        return False
    span = instant_span(events)
    # Against the time of writing, a date alone must be over: the next export begins on that very day.
    margin = DAY if not entry.first_record and any(each.dated_rows for each in events) else 0
    return source.settings.snapshot or bool(span and span[0] + margin <= entry.last_instant)
