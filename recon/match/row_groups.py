"""The archive's files in the pieces in which sieve.py reads them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from recon.archive.schema import SCHEMA
from recon.model.vocabulary import Side

_SAMPLE_STEP = 64


@dataclass(frozen=True)
class RowGroup:
    side: Side
    path: Path
    metadata: pq.FileMetaData
    number: int
    first_row: int  # among its side's

    @property
    def rows(self) -> slice:
        return slice(self.first_row, self.first_row + self.metadata.row_group(self.number).num_rows)

    def read(self, names: Iterable[str]) -> pa.Table:
        """Those of them that its file has."""
        stored = set(self.metadata.schema.names)
        with pq.ParquetFile(self.path, metadata=self.metadata, read_dictionary=["outcome"]) as file:
            wanted = [name for name in names if name in stored]
            return file.read_row_group(self.number, wanted, use_threads=False).combine_chunks()


def row_groups(side: Side, paths: Iterable[Path]) -> Iterator[RowGroup]:
    first_row = 0
    for path in paths:
        metadata = pq.read_metadata(path)
        for number in range(metadata.num_row_groups):
            yield (group := RowGroup(side, path, metadata, number, first_row))
            first_row = group.rows.stop


class HeldRows:
    """Some columns of each row group of a side. Joining the tables would take their memory a second time."""

    def __init__(self, tables: Sequence[pa.Table]) -> None:
        self.tables = tables
        self._first_rows = np.cumsum([0, *map(len, tables[:-1])])

    def take(self, rows: NDArray[np.int32]) -> pa.Table:
        """Most lie close together, and that stretch is copied whole. Only the others are picked out."""
        middle = int(np.median(rows[::_SAMPLE_STEP]))
        start = max(middle - len(rows) * 2 // 3, 0)
        pieces = list(self._stretch(start, middle + len(rows) * 2 // 3 + 1))
        count = sum(map(len, pieces))
        places = rows - start
        far = np.flatnonzero((places < 0) | (places >= count))
        far = far[np.argsort(rows[far])]
        places[far] = np.arange(count, count + len(far))
        pieces += self._picked(rows[far])
        return pa.concat_tables(pieces, promote_options="permissive").take(places)

    def _stretch(self, start: int, stop: int) -> Iterator[pa.Table]:
        for first, table in zip(self._first_rows, self.tables, strict=True):
            if start < first + len(table) and first < stop:
                yield table[max(start - first, 0) : stop - first]

    def _picked(self, ascending: NDArray[np.int32]) -> Iterator[pa.Table]:
        by_table = np.split(ascending, np.searchsorted(ascending, self._first_rows[1:]))
        for first, table, rows in zip(self._first_rows, self.tables, by_table, strict=True):
            if len(rows):
                yield table.take(rows - first)


@dataclass(frozen=True)
class Columns:
    """One that is not stored is null."""

    table: pa.Table

    def has(self, name: str) -> bool:
        return name in self.table.column_names and bool(self.table[name].null_count < len(self.table))

    def __getitem__(self, name: str) -> pa.Array:
        return self.table[name].chunk(0) if self.has(name) else pa.nulls(len(self.table), SCHEMA.field(name).type)

    def numbers(self, name: str) -> np.ndarray:
        column = self[name]
        return np.asarray((column.fill_null(0) if column.null_count else column).to_numpy())
