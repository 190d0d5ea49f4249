"""Knows a file again by its content, not its name, and tells whether it need be opened at all."""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from recon.archive.catalog import FileEntry
from recon.model.finding import Gap
from recon.model.reasons import SourceError
from recon.sources.places.content import Content
from recon.sources.places.zips import MemberStat, Stat


@dataclass(frozen=True)
class FileFingerprint:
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


def fingerprint_of(
    content: Content, name: str, known: Iterable[FileEntry | Gap], limit: int = sys.maxsize
) -> FileFingerprint:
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
    return FileFingerprint(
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
