"""What rotating and copying do to logs: half-written last lines, missed rotations and identical files."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from os.path import commonprefix
from pathlib import Path

from recon.archive.catalog import EventSet, FileState, LogFile, Presence, day_span, instant_span
from recon.errors import SourceError
from recon.model.clock import DAY, day_of
from recon.model.event import LineCounts
from recon.model.finding import Gap, GapCause
from recon.read.file_changes import ROW
from recon.read.fingerprint import (
    Sighting,
    inode_and_time,
    is_rotation,
    log_of,
    pattern_for,
    siblings,
    sight,
    signature,
)
from recon.read.scan import Scan
from recon.read.source import OpenSource, ReadResult
from recon.sources.formats.batch import LONGEST_LINE
from recon.sources.places.content import Content

# A last line without a line end may be half written. The whole line replaces it, also in other content.

_LINES_COMPARED = 1000


def replace_half_lines(source: OpenSource, before: Sequence[LogFile], sighting: Sighting, done: Scan) -> ReadResult:
    """`before` are the files as the last run left them."""
    if source.settings.entry_start:
        return ReadResult()  # a line that begins alike does not show that the whole last entry is there again
    catalog, dropped = source.catalog, []
    for earlier in before:
        file = catalog.files[earlier.id]
        is_open = file.tail_size and file.sha256 == earlier.sha256 and file.state is FileState.COUNTED
        if not is_open or log_of(earlier.name) != log_of(sighting.name):
            continue
        if (earlier.places or _is_near(source, file, done)) and _is_completed(source, file, sighting, done):
            half = catalog.of_file(file, Presence.LAST_LINE)
            catalog.drop(half)
            catalog.put(
                replace(file, counts=file.counts.minus(file.tail_counts), tail_counts=LineCounts(), tail_size=0)
            )
            dropped += half
    return ReadResult(changed_sets=dropped)


def _is_near(source: OpenSource, file: LogFile, done: Scan) -> bool:
    """Spares a search for the last line of every export that there ever was."""
    old, new = instant_span(source.catalog.last_reading(file)), instant_span(done.events)
    return bool(old and new and new[0] - DAY <= old[1] <= new[1] + DAY)


def _is_completed(source: OpenSource, file: LogFile, sighting: Sighting, done: Scan) -> bool:
    try:
        with Content(source.folder / sighting.name, sighting.stat) as content:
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


# A log was rotated to a name that `path` does not match, with lines that no run has read. That is a gap.

_CHEAP_TO_COMPARE = 2**16  # bytes


@dataclass(frozen=True)
class _Departure:
    """A file as the last run saw it, whose content is under no matched name now."""

    file: LogFile
    name: str
    inode: int
    written: int  # in nanoseconds


def missed_rotations(source: OpenSource) -> list[Gap]:
    return [gap for gap in source.catalog.gaps_of(GapCause.MISSED_ROTATION) if gap.side is source.side]


def fill_missed_rotations(source: OpenSource, read: Sequence[Sighting]) -> None:
    for gap in missed_rotations(source):
        if any(gap.sha256 in sighting.beginnings for sighting in read):
            source.catalog.fill(gap)


def note_missed_rotations(
    source: OpenSource, before: Sequence[LogFile], present: Sequence[str], changed: Mapping[str, Sighting]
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
                    source.catalog.put(_rotation_gap(source, gone, sibling))


def _departures(before: Sequence[LogFile], present: set[str], changed: Mapping[str, Sighting]) -> Iterator[_Departure]:
    continued = {each for sighting in changed.values() for each in sighting.prefixes}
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


def _successor(folder: Path, gone: _Departure, name: str) -> Sighting | None:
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
            start = sight(content, name, [file], limit=file.size + 1)
            if start.size <= file.size or (file.size and not start.begins_with(file)):
                return None
        return sight(content, name, [])


def _was_read(source: OpenSource, sibling: Sighting, gone: _Departure, present: set[str]) -> bool:
    if not sibling.size or any(file.sha256 == sibling.sha256 for file in source.known_files()):
        return True
    if gone.name not in present:
        return False
    with Content(source.folder / gone.name) as content:
        return sight(content, gone.name, [], limit=sibling.size).sha256 == sibling.sha256


def _rotation_gap(source: OpenSource, gone: _Departure, sibling: Sighting) -> Gap:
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
    reason = (
        f"{gone.name} was rotated to {sibling.name}, which has lines that were never read, because `path` does not"
        f' match it. Add "{glob}" to `path`'
    )
    gap = source.new_gap(GapCause.MISSED_ROTATION, f"{source.side} {sibling.sha256}", reason, (first, last))
    return replace(gap, file_id=gone.file.id, sha256=sibling.sha256, size=sibling.size)


# With `overlap = false`, two files with the same bytes are a copy or a batch booked twice. A person decides.
#
# Until then they are one LogFile in two places, and a gap whose `size` is the bytes that do not count yet.


def count_closed_twins(source: OpenSource) -> ReadResult:
    """Before reading. Each twin becomes a file of its own, also if it has been deleted since the gap was closed."""
    added = []
    for file, gap in _twins(source):
        if gap.id in source.task.closed_findings:
            first, *others = _places_by_log(file)
            source.catalog.put(replace(file, name=min(first), places=first))
            added += [each for places in others for each in _add_twin(source, file, places)]
            source.catalog.put(replace(gap, size=0))
    for file, gap in _gone_twins(source):
        if gap.id in source.task.closed_findings:
            added += [each for _ in range(gap.size // file.size) for each in _add_twin(source, file, {})]
            source.catalog.put(replace(gap, size=0))
    return ReadResult(changed_sets=added)


def note_twins(source: OpenSource) -> None:
    """After reading."""
    catalog, own = source.catalog, {file.id for file in source.known_files()}
    gone = _gone_twins(source)
    for gap in catalog.gaps_of(GapCause.TWIN_FILES):
        if gap.file_id in own and gap.id not in source.task.closed_findings:
            catalog.fill(gap)
    catalog.put(*(gap for _, gap in _twins(source)))
    catalog.put(*(replace(gap, reason=_reason_once_gone(file, gap)) for file, gap in gone))


def _gone_twins(source: OpenSource) -> list[tuple[LogFile, Gap]]:
    """To remove one says that it was a copy. To remove all, as a clean-up does, says nothing."""
    if source.settings.overlap is not False:
        return []
    gone = {file.id: file for file in source.known_files() if file.state is FileState.COUNTED and not file.places}
    gaps = (gap for gap in source.catalog.gaps_of(GapCause.TWIN_FILES) if gap.size)
    return [(gone[gap.file_id], gap) for gap in gaps if gap.file_id in gone]


def _reason_once_gone(file: LogFile, gap: Gap) -> str:
    return (
        f"{file.name} had a twin with the same bytes. They are gone, and count once so far. If one was a copy, put"
        f" the other back. If the batch was booked twice, `recon close {gap.id} --reason ...` counts each"
    )


def _twins(source: OpenSource) -> list[tuple[LogFile, Gap]]:
    if source.settings.overlap is not False:
        return []
    with_records = (file for file in source.known_files() if file.state is FileState.COUNTED and file.counts.processed)
    return [(file, _gap(source, file)) for file in with_records if len(_places_by_log(file)) > 1]


def _places_by_log(file: LogFile) -> list[dict[str, str]]:
    logs = defaultdict[str, dict[str, str]](dict)
    for name, seen in sorted(file.places.items()):
        logs[log_of(name)][name] = seen
    return list(logs.values())


def _gap(source: OpenSource, file: LogFile) -> Gap:
    names = [min(places) for places in _places_by_log(file)]
    subject = f"{file.id} {file.sha256} {' '.join(map(log_of, names))}"
    gap = source.new_gap(GapCause.TWIN_FILES, subject, "", day_span(source.catalog.last_reading(file)))
    reason = (
        f"{' and '.join(names)} have the same bytes, and count once so far. If one is a copy, remove it, or run"
        f" `recon withdraw {names[-1]} --reason ...`. If the batch was booked twice, `recon close {gap.id}"
        " --reason ...` counts each"
    )
    return replace(gap, file_id=file.id, reason=reason, size=file.size * (len(names) - 1))


def _add_twin(source: OpenSource, file: LogFile, places: dict[str, str]) -> list[EventSet]:
    archive, catalog = source.archive, source.catalog
    twin = replace(file, id=next(archive.ids[file.side]), name=min(places, default=file.name), places=places)
    catalog.put(twin)
    reading, copies = next(archive.ids[file.side]), []
    for each in catalog.last_reading(file):
        rows = source.duck.batches(f"from {archive.select([each]).sql} order by instant")
        copies += archive.copy(replace(each, file_id=twin.id, reading=reading), each.presence, rows)
    catalog.put(*copies)
    return copies
