"""Knows a file again: by its content, and by what its name tells."""

import hashlib
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from recon.archive.catalog import Catalog, FailedFile, FileEntry, FileState, LogFile
from recon.config.settings import Config
from recon.errors import SourceError
from recon.model.event import is_zip, scheme_of, split_at_zip, unpacked_name
from recon.model.finding import Gap
from recon.sources.places.content import Content
from recon.sources.places.zips import MemberStat, Stat, stored_file

# What a file's name tells: which log it is a rotation of, and whether a `path` takes it in.

_STAMP = r"(?:\.\d{1,4}|[-._]\d{4}-?\d\d-?\d\d(?:[-._T]?\d+)*|-\d{10})"
# Before any other ending than `.log`, a number or a date more likely marks a delivery of its own.
_ROTATION = re.compile(rf"{_STAMP}(?=(?:\.log)?$)")


def log_of(name: str) -> str:
    """`app.csv` for itself, and for `app.csv.1`, `app.csv.2.gz` and `app.csv-20260601`."""
    return _ROTATION.sub("", unpacked_name(name), count=1)


def is_rotation(name: str) -> bool:
    return log_of(name) != unpacked_name(name)


def siblings(name: str, folder: Path) -> list[str]:
    """All in its folder, spelled as it is."""
    beside = name.removesuffix(Path(name).name)
    with suppress(OSError), os.scandir(folder / beside) as entries:
        return sorted(beside + entry.name for entry in entries if entry.is_file())
    return []


def has_rotations(name: str, folder: Path) -> bool:
    """Whether `path` takes them in or not."""
    log = log_of(name)
    return any(is_rotation(each) and log_of(each) == log for each in siblings(name, folder))


def pattern_for(name: str, patterns: Iterable[str], config: Config) -> str | None:
    """The first that matches it, whether or not its folder can be listed."""
    return next((pattern for pattern in patterns if _takes_in(pattern, name, config)), None)


def _takes_in(pattern: str, name: str, config: Config) -> bool:
    # A zip's pattern takes in its members, and a pattern for members the zip that cannot be listed.
    pairs = ((pattern, name), (pattern, split_at_zip(name)[0]), (split_at_zip(pattern)[0], name))
    return any(_matches(config.resolve(whole), config.resolve(path)) for whole, path in pairs)


def _matches(pattern: Path, path: Path) -> bool:
    return fnmatchcase(path.name, pattern.name) and fnmatchcase(str(path), str(pattern).replace("**/", "*"))


# A file is known by its content, not its name.


@dataclass(frozen=True)
class Sighting:
    """A file as it lies in the folder now."""

    name: str
    stat: Stat
    sha256: str  # of the unpacked content
    size: int
    prefixes: frozenset[int]  # the ids of the known files whose whole content it begins with
    beginnings: frozenset[str]  # the hashes of those, and of what gaps lack
    broken: bool  # it was not seen to its end
    first_line_size: int
    tail_sha256: str  # of what follows the last line end
    tail_size: int

    def begins_with(self, file: FileEntry) -> bool:
        return file.id in self.prefixes

    def equals(self, file: FileEntry) -> bool:
        return self.begins_with(file) and self.size == file.size


def signature(stat: Stat) -> str:
    """While this stays the same, the file need not be opened."""
    own = f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"
    return f"{own}:{stat.members}" if isinstance(stat, MemberStat) else own


def inode_and_time(seen: str) -> tuple[int, int]:
    """From a signature. The time is that of the last writing, in nanoseconds."""
    inode, _, written, *_ = map(int, seen.split(":"))
    return inode, written


def size_and_time(seen: str) -> tuple[int, int]:
    """From a signature. The time is an instant."""
    _, size, written, *_ = map(int, seen.split(":"))
    return size, written // 1000


def sight(content: Content, name: str, known: Iterable[FileEntry | Gap], limit: int = sys.maxsize) -> Sighting:
    """Looks at no more than `limit` unpacked bytes."""
    by_size = defaultdict(list)
    for each in known:
        by_size[each.size].append(each)
    stops = sorted({limit, *(size for size in by_size if 0 < size < limit)}, reverse=True)
    digest, size, ends = hashlib.sha256(), 0, _LineEnds()
    begun: list[FileEntry | Gap] = []
    try:
        with content.stream() as stream:
            while stops and (data := stream.read(min(2**20, stops[-1] - size))):
                digest.update(data)
                ends.update(data)
                size += len(data)
                if size == stops[-1]:
                    begun += [each for each in by_size[stops.pop()] if each.sha256 == digest.hexdigest()]
    except SourceError:
        pass  # reading the file meets it again, and keeps what precedes it
    return Sighting(
        name=name,
        stat=content.stat,
        sha256=digest.hexdigest(),
        size=size,
        prefixes=frozenset(each.id for each in begun if isinstance(each, FileEntry)),
        beginnings=frozenset(each.sha256 for each in begun),
        broken=bool(content.broken) or size == limit,
        first_line_size=ends.first_size or size,
        tail_sha256=ends.tail.hexdigest(),
        tail_size=ends.tail_size,
    )


class _LineEnds:
    """Finds the first line end, and hashes what follows the last."""

    def __init__(self) -> None:
        self.first_size, self.tail_size = 0, 0
        self.tail = hashlib.sha256()

    def update(self, data: bytes) -> None:
        if after := data.rfind(b"\n") + 1:
            self.first_size = self.first_size or self.tail_size + data.find(b"\n") + 1
            self.tail, self.tail_size = hashlib.sha256(), 0
        self.tail.update(data[after:])
        self.tail_size += len(data) - after


# Which zips are as the last run left them, so that not even their index is read.


@dataclass(frozen=True)
class KnownZips:
    members: dict[str, list[str]]  # by the zip's name
    stats: dict[str, MemberStat]  # by the member's whole name


def unchanged_zips(files: Iterable[FileEntry], folder: Path) -> KnownZips:
    """The signature holds the number of members, so a zip is opened if even one of them is not remembered."""
    seen: dict[str, dict[str, str]] = defaultdict(dict)
    for file in files:
        for place, last_seen in file.places.items():
            name, member = split_at_zip(place)
            if member:
                seen[name][member] = last_seen
    members: dict[str, list[str]] = {}
    stats: dict[str, MemberStat] = {}
    for name, signatures in seen.items():
        with suppress(OSError):  # listing meets it again
            stat = MemberStat.of((folder / name).stat(), len(signatures))
            if set(signatures.values()) == {signature(stat)}:
                members[name] = list(signatures)
                stats |= {f"{name}/{member}": stat for member in signatures}
    return KnownZips(members, stats)


# Which known files a person means by a path.


def names_at(path: Path, names: Iterable[str], config: Config) -> list[str]:
    spellings = _spellings(path, config)
    return [name for name in names if config.resolve(name).resolve() in spellings]


def failed_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[FailedFile]:
    paths = _with_members(path, catalog, config)
    return list({each.id: each for own in paths for each in _failed_at(own, catalog, config, state)}.values())


def files_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[LogFile]:
    paths = _with_members(path, catalog, config)
    return list({each.id: each for own in paths for each in _files_at(own, catalog, config, state)}.values())


def _with_members(path: Path, catalog: Catalog, config: Config) -> list[Path]:
    """A zip stands for the members that the last run saw in it or, if it was gone by then, for all that it has had."""
    if not is_zip(path.name):
        return [path]
    entries = [*catalog.files.values(), *catalog.failed_files.values()]
    for names in ({name for each in entries for name in each.places}, {each.name for each in entries}):
        if inside := [name for name in sorted(names) if names_at(path, [split_at_zip(name)[0]], config)]:
            return [config.resolve(name) for name in inside]
    return [path]


def _failed_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[FailedFile]:
    """Per source, the unreadable file that is there or, failing that, last had this name."""
    named = [each for each in catalog.failed_files.values() if names_at(path, (each.name, *each.places), config)]
    entries = [*catalog.files.values(), *catalog.failed_files.values()]
    is_there = any(stored_file(each).is_file() for each in _spellings(path, config))
    is_there |= any(names_at(path, filter(scheme_of, each.places), config) for each in entries)
    # One that is dismissed already takes part, so that the good file before it is not taken instead.
    meant = [
        each
        for each in named
        if each.state is state or (each.state is FileState.DISMISSED and (each.places or not is_there))
    ]
    meant.sort(key=lambda each: (bool(each.places) and is_there, each.state is state, each.last_read, each.id))
    return list({(each.side, each.source): each for each in meant}.values())


def _files_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[LogFile]:
    """Per source, the file that was read with this content or, failing that, last read under this name."""
    # A file that is withdrawn already takes part, so that an older one of its name is not taken instead.
    known = [file for file in catalog.files.values() if file.size and file.state in (state, FileState.WITHDRAWN)]
    known.sort(key=lambda file: (file.last_read, file.id))
    named = {file.id: file for file in known if names_at(path, (file.name, *file.places), config)}
    found = {(file.side, file.source): file for file in named.values()}
    for present in filter(_can_be_read, _spellings(path, config)):
        with Content(present) as content:
            sighting = sight(content, present.name, known, limit=max((file.size for file in known), default=0))
        same = [file for file in known if sighting.begins_with(file) and file.counts.total]
        same.sort(key=lambda file: (file.size, file.id in named))
        # Another source's file may have the same bytes without being meant.
        found |= {(file.side, file.source): file for file in same if not found or (file.side, file.source) in found}
    return [file for file in found.values() if file.state is state]


def _can_be_read(path: Path) -> bool:
    if not is_zip(stored_file(path).name):
        return path.is_file()
    try:
        with Content(path):
            return True
    except OSError:
        return False


def _spellings(path: Path, config: Config) -> set[Path]:
    return {path.resolve(), config.resolve(str(path)).resolve()}
