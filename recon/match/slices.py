"""Cuts events into slices that each fit into memory, by a hash. The slices are files in the scratch folder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from recon.archive.archive import Archive, Selection
from recon.archive.schema import SCHEMA
from recon.archive.segments import SegmentWriter
from recon.ledger.results import EXISTING_FINDINGS
from recon.match.engine import Session
from recon.model.vocabulary import Side
from recon.support.duck import OutOfMemory

Events = Sequence[tuple[Side, Selection]]
Cut = Callable[["Slice", int], list["Slice"]]  # into so many
T = TypeVar("T")

_NOT_MATCHED = {"time_form", "reason", "text"}
_MOST_SLICES = 500  # each is an open file
_MOST_CUTS = 3  # of one slice; what is too large then is a single key or group
_MARGIN = 1.15  # slices are not all of one size
_GROWTH, _MOST_GROWTH = 4, 64  # of an appetite that was too small
_PART_OF_MEMORY = 4  # so much is gathered before it is dealt out


@dataclass(frozen=True)
class Slice:
    events: Events
    findings: pa.Table = field(default_factory=EXISTING_FINDINGS.empty_table)  # the existing ones about its keys
    cuts: int = 0  # how many have led to it


@dataclass(frozen=True)
class Appetite:
    """How much memory some work takes."""

    bytes_a_row: int
    copies: float  # of what the rows take in their files, unpacked

    def of(self, events: Events) -> float:
        """At most: a file may hold other events too."""
        files = [pq.read_metadata(path) for path in _paths(events)]
        groups = [file.row_group(number) for file in files for number in range(file.num_row_groups)]
        return float(sum(each.num_rows * self.bytes_a_row + each.total_byte_size * self.copies for each in groups))


@dataclass(frozen=True)
class Slicer:
    archive: Archive
    memory: int  # bytes

    def through(self, whole: Slice, cut: Cut, appetite: Appetite, work: Callable[[Slice], T]) -> Iterator[T]:
        """The result of the work on each slice. The appetite is a guess, and grows where DuckDB runs out of memory."""
        waiting, growth = [whole], 1
        while waiting:
            own = waiting.pop()
            count = self.count(own, appetite, growth)
            if count > 1:
                waiting += cut(own, count)
            else:
                try:
                    result = work(own)
                except OutOfMemory:
                    if growth >= _MOST_GROWTH or own.cuts >= _MOST_CUTS:
                        raise
                    waiting.append(own)
                    growth *= _GROWTH
                    continue
                yield result
            if own is not whole:
                self._delete(own)

    def count(self, whole: Slice, appetite: Appetite, growth: int) -> int:
        """Into how many it is to be cut."""
        share = appetite.of(whole.events) * growth / self.memory
        return 1 if share <= 1 or whole.cuts >= _MOST_CUTS else min(ceil(share * _MARGIN), _MOST_SLICES)

    def write(self, session: Session, table: str, like: Events, count: int = 1, place: str = "0") -> list[Events]:
        """A table with the columns of the events `like`. `place` gives each row's slice, in SQL."""
        sides = []
        for side in dict.fromkeys(side for side, _ in like):
            paths = _paths([each for each in like if each[0] is side])
            stored = {name for path in paths for name in pq.read_schema(path).names} - _NOT_MATCHED
            columns = "".join(f"{name}, " for name in SCHEMA.names if name in stored)
            batches = session.batches(f"select {columns}{place} as place from {table} where side = '{side}'")
            sides.append([(side, each) for each in self.dealt_out(batches, count)])
        return list(zip(*sides, strict=True))

    def dealt_out(self, batches: Iterable[pa.RecordBatch], count: int = 1) -> list[Selection]:
        """By their column `place`."""
        writers = [SegmentWriter(self.archive.scratch_file()) for _ in range(count)]
        for rows in _gathered(batches, self.memory // _PART_OF_MEMORY):
            places, events = rows["place"].to_numpy().astype(np.uint16), rows.drop_columns("place")
            ends = np.cumsum(np.bincount(places, minlength=count))
            for writer, own in zip(writers, np.split(np.argsort(places, kind="stable"), ends[:-1]), strict=True):
                writer.write(events.take(own))
                writer.flush()
        return [Selection([each.path]) if each.close() else self.archive.select([]) for each in writers]

    def _delete(self, done: Slice) -> None:
        for path in _paths(done.events) - set(self.archive.select([]).paths):
            path.unlink()


def _paths(events: Events) -> set[Path]:
    return {path for _, each in events for path in each.paths}


def _gathered(batches: Iterable[pa.RecordBatch], size: int) -> Iterator[pa.Table]:
    """Into tables of about so many bytes, so that each slice's share makes a row group that is worth reading."""
    waiting: list[pa.RecordBatch] = []
    room = size
    for batch in batches:
        waiting.append(batch)
        room -= batch.nbytes
        if room <= 0:
            rows, waiting, room = pa.Table.from_batches(waiting).combine_chunks(), [], size
            yield rows
            del rows
    if waiting:
        yield pa.Table.from_batches(waiting).combine_chunks()
