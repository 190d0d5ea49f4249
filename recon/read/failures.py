"""Logs that could not be read to their end.

A file that failed keeps its source failed after it is gone. Otherwise rotation would turn its days green.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

from recon.archive.catalog import (
    FailedFile,
    FileState,
    LogFile,
    WrittenEvents,
    instant_span,
)
from recon.model.clock import day_of
from recon.model.event import LineCounts, split_at_zip
from recon.model.keys import stable_id
from recon.model.message import Message
from recon.model.reasons import about
from recon.read.file_changes import waits_for_the_clock
from recon.read.file_names import has_rotations, is_rotation, pattern_for
from recon.read.fingerprint import FileFingerprint, signature
from recon.read.scan import Scan
from recon.read.source import OpenSource, ReadResult
from recon.sources.places.zips import Stat, stored_file

# A smaller file is simply tried again, in case the cause lay outside it.
_COSTLY_SIZE = 2**20


def dismissed_files(source: OpenSource) -> list[FailedFile]:
    entries = list(source.catalog.failed_files.values())
    return [each for each in entries if each.state is FileState.DISMISSED and each.side is source.side]


def is_dismissed(entry: FailedFile, fingerprint: FileFingerprint) -> bool:
    """The same error page on another night stands for another export, so it fails again."""
    if fingerprint.sha256 != entry.sha256:
        return False
    return bool(entry.first_record) or entry.written == _written(fingerprint)


def is_unchanged(source: OpenSource, entry: FailedFile, name: str, stat: Stat) -> bool:
    """Whether it can be left unopened."""
    if entry.state is FileState.DISMISSED:
        return entry.places[name] in (signature(stat), "")  # without a signature, it could never be opened
    fails_alike = entry.rules_hash == _rules(source) and not source.task.reread and not source.catalog.lost()
    fails_alike = fails_alike and not waits_for_the_clock(entry.problems)
    return entry.places[name] == signature(stat) and entry.size >= _COSTLY_SIZE and fails_alike


def place_failed(source: OpenSource, entry: FailedFile, name: str, stat: Stat) -> ReadResult:
    """Notes that it is still there, and says again what became of it."""
    source.catalog.place_failed_file(entry.id, name, signature(stat), source.task.clock)
    if entry.state is FileState.DISMISSED:
        return ReadResult(notes=[Message("{name} is skipped: it was withdrawn", name=name)])
    return ReadResult(counts=entry.counts, problems=entry.problems, errors=[about(name, entry.failure)])


def note_failure(
    source: OpenSource,
    name: str,
    failure: Message,
    fingerprint: FileFingerprint | None = None,
    done: Scan | None = None,
) -> None:
    """Without a fingerprint it could not be opened, and without a scan not read."""
    clock, events = source.task.clock, done.events if done else ()
    entry = _earlier_failure(source, name, fingerprint, events) or FailedFile(
        id=next(source.archive.ids[source.side]),
        side=source.side,
        source=source.name,
        name=name,
        first_read=clock,
        last_read=clock,
        # It can hold nothing from after it was written.
        last_instant=min(_written(fingerprint), clock) if fingerprint else clock,
    )
    entry = replace(
        entry,
        name=name,
        failure=failure,
        places={name: signature(fingerprint.stat) if fingerprint else ""},
        source=source.name,
        last_read=clock,
        rules_hash=_rules(source) if done else "",
        counts=done.counts if done else LineCounts(),
        problems=dict(done.problems) if done else {},
    )
    if fingerprint:
        entry = replace(entry, sha256=fingerprint.sha256, size=fingerprint.size, written=_written(fingerprint))
    if done and (span := instant_span(events)):
        entry = replace(entry, first_record=done.first_record, first_instant=span[0], last_instant=span[1])
    source.catalog.record_failure(entry)


def _rules(source: OpenSource) -> str:
    return stable_id(source.rules_hash, source.task.interface.on_bad_line, version("interface-recon"))


def _written(fingerprint: FileFingerprint) -> int:
    return fingerprint.stat.st_mtime_ns // 1000


def _earlier_failure(
    source: OpenSource, name: str, fingerprint: FileFingerprint | None, events: Sequence[WrittenEvents]
) -> FailedFile | None:
    # What a person has given up must not take a new failure with it.
    closed = source.task.closed_findings
    free = [entry for entry in source.failed_files() if not entry.places and entry.finding_id not in closed]
    if fingerprint is None:
        return next((entry for entry in free if entry.name == name), None)
    earlier = [entry for entry in free if _continues(fingerprint, entry)]
    earlier += [entry for entry in free if entry.name == name and _covers(source, entry, fingerprint, events)]
    return earlier[0] if earlier else None


def settle_failures(source: OpenSource, read: Sequence[tuple[FileFingerprint, LogFile]]) -> ReadResult:
    """`read` are the files that have changed since the last run, and were read to their end."""
    errors = []
    for entry in source.failed_files():
        if entry.places:
            continue
        if _hides_nothing(source, entry) or any(_is_mended(source, entry, *each) for each in read):
            source.catalog.mend(entry)
        elif entry.finding_id not in source.task.closed_findings:
            errors.append(
                Message(
                    "{name} is gone, and was never read to its end ({why}). Put it back, or give it up: recon close"
                    " {id} --reason ...",
                    name=entry.name,
                    why=entry.failure,
                    id=entry.finding_id,
                )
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


def _is_mended(source: OpenSource, entry: FailedFile, fingerprint: FileFingerprint, file: LogFile) -> bool:
    if _continues(fingerprint, entry):
        return True
    same_start = bool(entry.first_record) and entry.first_record == file.first_record
    same_name = entry.name in (fingerprint.name, split_at_zip(fingerprint.name)[0])
    takes_its_place = same_start or same_name or fingerprint.begins_with(entry)
    is_counted = file.state is FileState.COUNTED
    return is_counted and takes_its_place and _covers(source, entry, fingerprint, source.catalog.last_reading(file))


def _continues(fingerprint: FileFingerprint, entry: FailedFile) -> bool:
    """Whether it is the same file. Half a header begins every export, so that proves nothing."""
    if fingerprint.sha256 == entry.sha256 and (entry.size or entry.name == fingerprint.name):
        return True
    return fingerprint.begins_with(entry) and (bool(entry.first_record) or entry.size > fingerprint.first_line_size)


def _covers(
    source: OpenSource, entry: FailedFile, fingerprint: FileFingerprint, events: Sequence[WrittenEvents]
) -> bool:
    """Whether other content is about the same time as the failed file."""
    if source.settings.snapshot:
        return True  # it stands for all time
    span, zone = instant_span(events), source.task.config.zone
    if entry.first_record:
        return bool(span and span[0] <= (entry.first_instant or entry.last_instant) and entry.last_instant <= span[1])
    day = day_of(entry.last_instant, zone)
    written = day_of(min(_written(fingerprint), source.task.clock), zone)
    return written == day or bool(span and day_of(span[0], zone) < day)
