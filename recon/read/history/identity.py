"""A file is known by its content, not its name."""

import hashlib
import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from recon.archive.catalog import Catalog, LogFile, Standing, instant_span
from recon.config.settings import Config
from recon.errors import SourceError
from recon.read.formats.content import Content
from recon.read.history.context import SourceIntake
from recon.read.history.reading import Pass
from recon.read.history.review import FIELDS, SAME_EVENT


@dataclass
class Sighting:
    """A file as it lies in the folder now."""

    name: str
    stat: os.stat_result
    sha256: str
    size: int
    begins_with: list[LogFile]  # known files whose whole content it starts with
    broken: bool


def signature(stat: os.stat_result) -> str:
    """While this stays the same, the file need not be opened."""
    return f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def sight(content: Content, name: str, known: list[LogFile]) -> Sighting:
    by_size = defaultdict(list)
    for file in known:
        by_size[file.size].append(file)
    stops, digest, size, begins_with = sorted(by_size.keys() - {0}, reverse=True), hashlib.sha256(), 0, []
    try:
        with content.stream() as stream:
            while data := stream.read(min(2**20, stops[-1] - size) if stops else 2**20):
                digest.update(data)
                size += len(data)
                if stops and size == stops[-1]:
                    begins_with += [file for file in by_size[stops.pop()] if file.sha256 == digest.hexdigest()]
    except SourceError:
        pass  # reading the file meets it again, and keeps what precedes it
    return Sighting(name, content.stat, digest.hexdigest(), size, begins_with, bool(content.broken))


def files_at(path: Path, catalog: Catalog, config: Config, withdrawn: bool = False) -> list[LogFile]:
    """Per source, the file that was read with this content or, failing that, last read under this name."""
    known = [file for file in catalog.files.values() if file.description and file.size]
    known = [file for file in known if file.withdrawn or not withdrawn]
    known.sort(key=lambda file: (file.last_read, file.id))
    spellings = {path.resolve(), config.resolve(str(path)).resolve()}
    found = [
        file for file in known if any(config.resolve(name).resolve() in spellings for name in (file.name, *file.places))
    ]
    for present in filter(Path.is_file, spellings):
        with Content(present) as content:
            same = [file for file in sight(content, present.name, known).begins_with if sum(file.counts)]
        # Another source's file may have the same bytes without being meant.
        found += [file for file in same if not found or (file.side, file.source) in {(f.side, f.source) for f in found}]
    # If the last one is withdrawn already, an older file of that name is not meant.
    return [file for file in {(file.side, file.source): file for file in found}.values() if file.withdrawn == withdrawn]


def holds_all_of(source: SourceIntake, file: LogFile, done: Pass) -> bool:
    """Whether a reading has every record of a known file, though its bytes differ. Bad lines may have been mended."""
    processed, _, failed = file.counts
    if processed and failed:
        likely, compared = _overlaps(source, file, done), "outcome <> 'unreadable'"
    else:
        likely, compared = bool(file.first_record) and file.first_record == done.first_record, "true"
    if not likely:
        return False
    old, new = _relations(source, file, done)
    lacking = f"select {FIELDS} from {old} where {compared} except all select {FIELDS} from {new}"
    return not source.duck.run(f"({lacking}) limit 1")


def is_edit_of(source: SourceIntake, file: LogFile, done: Pass) -> bool:
    """Whether other content under a known file's name is still that file."""
    if source.source.snapshot or not sum(file.counts) or (source.intake.reread and _overlaps(source, file, done)):
        return True
    links = [SAME_EVENT, "old.key = new.key and 'unreadable' in (old.outcome, new.outcome)"]
    if file.description != source.description or source.intake.reread:
        links += [f"old.line = new.line and old.{field} = new.{field}" for field in ("key", "instant")]
        links.append("old.key = new.key and old.instant = new.instant")
    old, new = _relations(source, file, done)
    return any(source.duck.run(f"select 1 from {old} old join {new} new on {link} limit 1") for link in links)


def _overlaps(source: SourceIntake, file: LogFile, done: Pass) -> bool:
    old = instant_span(source.catalog.of_file(file, Standing.CURRENT, Standing.TAIL))
    new = instant_span(done.portions)
    return bool(old and new and new[0] <= old[1] and old[0] <= new[1])


def _relations(source: SourceIntake, file: LogFile, done: Pass) -> tuple[str, str]:
    old = source.catalog.of_file(file, Standing.CURRENT, Standing.TAIL)
    return source.store.select(old).sql, source.store.select(done.portions).sql
