"""A file is known by its content, not its name."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from recon.archive.catalog import Catalog, FileEntry, FileState, LogFile
from recon.config.settings import Config
from recon.errors import SourceError
from recon.read.places.content import Content


@dataclass(frozen=True)
class Sighting:
    """A file as it lies in the folder now."""

    name: str
    stat: os.stat_result
    sha256: str  # of the unpacked content
    size: int
    prefixes: frozenset[int]  # the ids of the known files whose whole content it begins with
    broken: bool

    def begins_with(self, file: FileEntry) -> bool:
        return file.id in self.prefixes

    def equals(self, file: FileEntry) -> bool:
        return self.begins_with(file) and self.size == file.size


def signature(stat: os.stat_result) -> str:
    """While this stays the same, the file need not be opened."""
    return f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def sight(content: Content, name: str, known: Iterable[FileEntry]) -> Sighting:
    by_size = defaultdict(list)
    for file in known:
        by_size[file.size].append(file)
    stops = sorted(by_size.keys() - {0}, reverse=True)
    digest, size, prefixes = hashlib.sha256(), 0, set[int]()
    try:
        with content.stream() as stream:
            while data := stream.read(min(2**20, stops[-1] - size) if stops else 2**20):
                digest.update(data)
                size += len(data)
                if stops and size == stops[-1]:
                    prefixes.update(file.id for file in by_size[stops.pop()] if file.sha256 == digest.hexdigest())
    except SourceError:
        pass  # reading the file meets it again, and keeps what precedes it
    return Sighting(name, content.stat, digest.hexdigest(), size, frozenset(prefixes), bool(content.broken))


def files_at(path: Path, catalog: Catalog, config: Config, state: FileState) -> list[LogFile]:
    """Per source, the file that was read with this content or, failing that, last read under this name."""
    # A file that is withdrawn already takes part, so that an older one of its name is not taken instead.
    known = [file for file in catalog.files.values() if file.size and file.state in (state, FileState.WITHDRAWN)]
    known.sort(key=lambda file: (file.last_read, file.id))
    spellings = {path.resolve(), config.resolve(str(path)).resolve()}
    found = {
        (file.side, file.source): file
        for file in known
        if any(config.resolve(name).resolve() in spellings for name in (file.name, *file.places))
    }
    for present in filter(Path.is_file, spellings):
        with Content(present) as content:
            sighting = sight(content, present.name, known)
        same = sorted(
            (file for file in known if sighting.begins_with(file) and file.counts.total), key=lambda f: f.size
        )
        # Another source's file may have the same bytes without being meant.
        found |= {(file.side, file.source): file for file in same if not found or (file.side, file.source) in found}
    return [file for file in found.values() if file.state is state]
