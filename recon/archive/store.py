"""Reads portions from the archive, adds to it, and checks that it is whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from recon.archive.catalog import Catalog, Portion, Segment
from recon.archive.schema import SCHEMA
from recon.archive.segments import SegmentWriter, count_into, with_constant
from recon.errors import ReconError
from recon.support.duck import parquet_files
from recon.support.files import sha256_of


@dataclass(frozen=True)
class Selection:
    """Some events: those rows of these files that meet a condition."""

    paths: Sequence[Path]
    condition: str = "true"

    def where(self, condition: str) -> "Selection":
        return replace(self, condition=f"{self.condition} and {condition}")

    @property
    def sql(self) -> str:
        return f"(select * from {parquet_files(self.paths)} where {self.condition})"


class Store:
    """One interface's part of the archive."""

    def __init__(self, root: Path, scratch: Path, catalog: Catalog, ids: Iterator[int], dry: bool = False) -> None:
        self.catalog, self.ids = catalog, ids
        self._root, self._scratch, self._dry = root, scratch, dry
        self._nothing = scratch / "nothing.parquet"
        if not self._nothing.exists():
            pq.write_table(SCHEMA.empty_table(), self._nothing)

    def path(self, segment: str) -> Path:
        return self._root / segment

    def scratch_file(self) -> Path:
        return self._scratch / f"{uuid4().hex}.parquet"

    def select(self, portions: Iterable[Portion]) -> Selection:
        chosen = {portion.id: portion.segment for portion in portions}
        segments = [self.catalog.segments[name] for name in sorted(set(chosen.values()))]
        others = sorted({held for segment in segments for held in segment.portions} - chosen.keys())
        paths = [self.path(segment.id) for segment in segments] or [self._nothing]
        if not others:
            return Selection(paths)
        negation, ids = ("not ", others) if len(others) < len(chosen) else ("", sorted(chosen))
        return Selection(paths, f"portion {negation}in ({', '.join(map(str, ids))})")

    def new_segment(self, side: str) -> SegmentWriter:
        folder = self._scratch if self._dry else self._root / self.catalog.interface_id / side
        return SegmentWriter(folder / f"{next(self.ids)}.parquet")

    def finish(self, writer: SegmentWriter, portions: Sequence[Portion]) -> list[Portion]:
        """Closes a segment. The portions that got any events do not count until the catalog has them."""
        if not writer.close():
            return []
        filled = [portion for portion in portions if portion.rows]
        name = str(writer.path) if self._dry else writer.path.relative_to(self._root).as_posix()
        stat, ids = writer.path.stat(), [portion.id for portion in filled]
        self.catalog.segments[name] = Segment(name, stat.st_size, stat.st_ctime_ns, sha256_of(writer.path), ids)
        for portion in filled:
            portion.segment = name
        return filled

    def copy(self, side: str, like: Portion, standing: str, batches: Iterable[pa.RecordBatch]) -> list[Portion]:
        """A new portion of the same reading, unless there are no events."""
        portion = Portion(next(self.ids), like.file_id, like.reading, like.description, standing)
        writer = self.new_segment(side)
        for batch in batches:
            append(writer, portion, pa.table(batch))
        return self.finish(writer, [portion])

    def damaged(self, thorough: bool = False) -> dict[str, str]:
        """What is wrong with which segment of the events that count."""
        names = sorted({portion.segment for portion in self.catalog.live()})
        return {name: fault for name in names if (fault := self.fault(name, thorough))}

    def fault(self, name: str, thorough: bool = False) -> str | None:
        """Unless `thorough`, a file is hashed only if it was touched."""
        segment, path = self.catalog.segments[name], self.path(name)
        try:
            stat = path.stat()
            if thorough or (stat.st_size, stat.st_ctime_ns) != (segment.size, segment.changed):
                whole = sha256_of(path) == segment.sha256
                segment.changed = stat.st_ctime_ns if whole else 0
                return None if whole else f"the archive file {path} is damaged"
        except OSError as error:
            return f"the archive file {path} is missing or cannot be read ({error.strerror})"
        return None

    def require_whole(self, thorough: bool = False) -> None:
        if faults := self.damaged(thorough):
            raise ReconError("\n".join(faults.values()))


def append(writer: SegmentWriter, portion: Portion, events: pa.Table) -> None:
    if len(events):
        count_into(portion, events)
        writer.write(with_constant(events, "portion", portion.id))
