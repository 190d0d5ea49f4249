"""Cuts events into slices that each fit into memory, by a hash. The slices are files in the scratch folder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from recon.archive.archive import Archive, Selection
from recon.archive.schema import SCHEMA
from recon.archive.segments import SegmentWriter
from recon.match.engine import Session
from recon.model.vocabulary import Side

Events = Sequence[tuple[Side, Selection]]

_NOT_MATCHED = {"time_form", "reason", "text"}
_MOST_SLICES = 500  # each is an open file
_PART_OF_MEMORY = 4  # so much is gathered before it is dealt out


@dataclass(frozen=True)
class Appetite:
    """How much memory some work takes."""

    bytes_a_row: int
    copies: float  # of what the rows take in their files, unpacked


SCRIPTS = Appetite(bytes_a_row=80, copies=3)  # DuckDB spills the rest


@dataclass(frozen=True)
class Slicer:
    archive: Archive
    memory: int  # bytes

    def count(self, events: Events, appetite: Appetite) -> int:
        """How many slices they need, at most: a file may hold other events too."""
        files = [pq.read_metadata(path) for path in _paths(events)]
        groups = [file.row_group(number) for file in files for number in range(file.num_row_groups)]
        size = sum(each.num_rows * appetite.bytes_a_row + each.total_byte_size * appetite.copies for each in groups)
        return min(max(ceil(size / self.memory), 1), _MOST_SLICES)

    def write(self, session: Session, table: str, like: Events, count: int = 1, place: str = "0") -> list[Events]:
        """A table with the columns of the events `like`. `place` gives each row's slice, in SQL."""
        sides = []
        for side in Side:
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

    def one_by_one(self, slices: Iterable[Events]) -> Iterator[Events]:
        """Each is deleted when the next is asked for."""
        nothing = self.archive.select([]).paths
        for events in slices:
            yield events
            for path in _paths(events) - set(nothing):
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
