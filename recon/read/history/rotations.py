"""A log was rotated to a name that `path` does not match, with lines that no run has read. That is a gap."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os.path import commonprefix
from pathlib import Path

from recon.archive.catalog import FileState, LogFile, day_span
from recon.model.clock import day_of
from recon.model.gap import Gap, GapCause
from recon.read.history.names import is_rotation, log_of, pattern_for, siblings
from recon.read.history.sighting import Sighting, inode_and_time, sight, signature
from recon.read.places.content import Content
from recon.read.source import OpenSource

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
                    source.catalog.put(_gap(source, gone, sibling))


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


def _gap(source: OpenSource, gone: _Departure, sibling: Sighting) -> Gap:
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
