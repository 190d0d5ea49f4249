"""What rotation does to a log.

It may cut a last line in half. The whole line then replaces the half, also where it is in another file.
It may take lines that no run has read to a name that `path` does not match. That is a gap.
"""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from os.path import commonprefix
from pathlib import Path

from recon.archive.catalog import FileState, LogFile, Presence, day_span, instant_span
from recon.model.clock import DAY, day_of
from recon.model.finding import Gap, GapCause
from recon.model.message import Message
from recon.model.reasons import SourceError
from recon.read.file_changes import ROW
from recon.read.file_names import is_rotation, log_of, pattern_for, siblings
from recon.read.fingerprint import (
    FileFingerprint,
    fingerprint_of,
    inode_and_time,
    signature,
)
from recon.read.scan import Scan
from recon.read.source import OpenSource, ReadResult
from recon.sources.formats.batch import LONGEST_LINE
from recon.sources.places.content import Content

_LINES_COMPARED = 1000
_CHEAP_TO_COMPARE = 2**16  # bytes


def replace_half_lines(
    source: OpenSource, before: Sequence[LogFile], fingerprint: FileFingerprint, done: Scan
) -> ReadResult:
    """`before` are the files as the last run left them."""
    if source.settings.entry_start:
        return ReadResult()  # a line that begins alike does not show that the whole last entry is there again
    catalog, dropped = source.catalog, []
    for earlier in before:
        file = catalog.files[earlier.id]
        is_open = file.tail_size and file.sha256 == earlier.sha256 and file.state is FileState.COUNTED
        if not is_open or log_of(earlier.name) != log_of(fingerprint.name):
            continue
        if (earlier.places or _is_near(source, file, done)) and _is_completed(source, file, fingerprint, done):
            dropped += catalog.drop_half_line(file)
    return ReadResult(changed_sets=dropped)


def _is_near(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Spares a search for the last line of every export that there ever was."""
    old, new = instant_span(source.catalog.last_reading(file)), instant_span(done.events)
    return bool(old and new and new[0] - DAY <= old[1] <= new[1] + DAY)


def _is_completed(source: OpenSource, file: LogFile, fingerprint: FileFingerprint, done: Scan) -> bool:
    try:
        with Content(source.folder / fingerprint.name, fingerprint.stat) as content:
            numbers = list(islice(_lines_that_continue(file, content), _LINES_COMPARED))
    except (OSError, SourceError):
        return False
    if not numbers:
        return False
    # A short half also begins the header, or lines that the file had before. Those do not complete it.
    new = source.archive.select(done.events).where(f"line in ({', '.join(map(str, numbers))})").sql
    old = source.archive.select(source.catalog.of_file(file, Presence.CURRENT)).sql
    if source.duck.run(f"(select {ROW} from {new} except all select {ROW} from {old}) limit 1"):
        return True
    is_filtered = bool(done.counts.filtered) and not source.duck.run(f"from {new} limit 1")
    return is_filtered and numbers != [1]


def _lines_that_continue(file: LogFile, content: Content) -> Iterator[int]:
    size, digest = file.tail_size, bytes.fromhex(file.tail_sha256)
    with content.stream() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), b""), 1):
            if len(line.rstrip(b"\r\n")) > size and hashlib.sha256(line[:size]).digest() == digest:
                yield number


@dataclass(frozen=True)
class _Departure:
    """A file as the last run saw it, whose content is under no matched name now."""

    file: LogFile
    name: str
    inode: int
    written: int  # in nanoseconds


def missed_rotations(source: OpenSource) -> list[Gap]:
    return [gap for gap in source.catalog.gaps_of(GapCause.MISSED_ROTATION) if gap.side is source.side]


def fill_missed_rotations(source: OpenSource, read: Sequence[FileFingerprint]) -> None:
    for gap in missed_rotations(source):
        if any(gap.sha256 in fingerprint.beginnings for fingerprint in read):
            source.catalog.fill_gap(gap)


def note_missed_rotations(
    source: OpenSource, before: Sequence[LogFile], present: Sequence[str], changed: Mapping[str, FileFingerprint]
) -> None:
    """`before` are the files as the last run left them, and `changed` those of `present` that this one opened."""
    folder, matched = source.folder, set(present)
    unmatched: dict[Path, list[str]] = {}
    for gone in _departures(before, matched, changed):
        parent = Path(gone.name).parent
        if parent not in unmatched:
            others = (name for name in siblings(gone.name, folder) if name not in matched)
            unmatched[parent] = [name for name in others if not _is_another_log(source, name)]
        for name in unmatched[parent]:
            with suppress(OSError):  # it is none of the source's files, so it cannot fail it
                sibling = _successor(folder, gone, name)
                if sibling and not _was_read(source, sibling, gone, matched):
                    source.catalog.open_gap(_rotation_gap(source, gone, sibling))


def _departures(
    before: Sequence[LogFile], present: set[str], changed: Mapping[str, FileFingerprint]
) -> Iterator[_Departure]:
    continued = {each for fingerprint in changed.values() for each in fingerprint.prefixes}
    for file in before:
        left = {name: seen for name, seen in file.places.items() if name in changed or name not in present}
        is_still_there = file.id in continued or len(left) < len(file.places)
        # A log without records looks like its successor, so any change may be a rotation.
        if file.state is not FileState.COUNTED or (file.counts.total and is_still_there):
            continue
        for name, seen in left.items():
            if seen and not (name in changed and signature(changed[name].stat) == seen):
                yield _Departure(file, name, *inode_and_time(seen))


def _is_another_log(source: OpenSource, name: str) -> bool:
    config = source.task.config
    patterns = (path for each in config.named(None) for _, own in each.all_sources() for path in own.path or ())
    return pattern_for(name, patterns, config) is not None


def _successor(folder: Path, gone: _Departure, name: str) -> FileFingerprint | None:
    """The sibling, if the log went on in it. Most are ruled out unopened."""
    file, stat = gone.file, (folder / name).stat()
    is_newer, is_same_inode = stat.st_mtime_ns > gone.written, stat.st_ino == gone.inode
    is_named_alike = Path(gone.name).name.partition(".")[0] in Path(name).name
    is_later_rotation = is_newer and is_rotation(name) and log_of(name) == log_of(gone.name)
    if file.counts.total:
        may_continue = is_same_inode or (is_newer and is_named_alike) or file.size <= _CHEAP_TO_COMPARE
    else:
        may_continue = is_same_inode and is_newer and is_named_alike
    if not (is_later_rotation or may_continue):
        return None
    with Content(folder / name) as content:
        if not is_later_rotation:
            start = fingerprint_of(content, name, [file], limit=file.size + 1)
            if start.size <= file.size or (file.size and not start.begins_with(file)):
                return None
        return fingerprint_of(content, name, [])


def _was_read(source: OpenSource, sibling: FileFingerprint, gone: _Departure, present: set[str]) -> bool:
    if not sibling.size or any(file.sha256 == sibling.sha256 for file in source.known_files()):
        return True
    if gone.name not in present:
        return False
    with Content(source.folder / gone.name) as content:
        return fingerprint_of(content, gone.name, [], limit=sibling.size).sha256 == sibling.sha256


def _rotation_gap(source: OpenSource, gone: _Departure, sibling: FileFingerprint) -> Gap:
    task, zone = source.task, source.task.config.zone
    days = day_span(source.catalog.last_reading(gone.file))
    last_read = day_of(gone.file.last_read, zone)
    first = min(days[1], last_read) if days else last_read
    last = max(first, day_of(min(sibling.stat.st_mtime_ns // 1000, task.clock), zone))
    pattern = pattern_for(gone.name, source.settings.path or (), task.config)
    shared = commonprefix([gone.name, sibling.name])  # noqa: RUF071 (a glob goes by characters)
    glob = f"{pattern if pattern and shared == gone.name else shared}*"
    if not Path(sibling.name).name.startswith(Path(gone.name).name[0]):
        glob = sibling.name
    reason = Message(
        "{name} was rotated to {other_name}, which has lines that were never read, because `path` does not match it."
        ' Add "{glob}" to `path`',
        name=gone.name,
        other_name=sibling.name,
        glob=glob,
    )
    gap = source.new_gap(GapCause.MISSED_ROTATION, f"{source.side} {sibling.sha256}", reason, (first, last))
    return replace(gap, file_id=gone.file.id, sha256=sibling.sha256, size=sibling.size)
