"""The archive's files in the pieces in which sieve.py reads them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from recon.archive.schema import SCHEMA
from recon.model.vocabulary import Side
from recon.support.arrays import run_starts

_BYTES_A_CELL = 8  # of a number or a short word, which a file may store in far fewer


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

    def size(self, names: Collection[str]) -> int:
        """About how many bytes these columns take in memory."""
        group = self.metadata.row_group(self.number)
        columns = (each for each in map(group.column, range(group.num_columns)) if each.path_in_schema in names)
        return sum(max(each.total_uncompressed_size, group.num_rows * _BYTES_A_CELL) for each in columns)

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
        owners = np.searchsorted(self._first_rows, rows, "right") - 1
        order = np.argsort(owners, kind="stable")
        pieces = []
        for places in np.split(order, run_starts(owners[order])[1:]):
            owner = owners[places[0]]
            pieces.append(self.tables[owner].take(rows[places] - self._first_rows[owner]))
        back = np.empty_like(order)
        back[order] = np.arange(len(order))
        return pa.concat_tables(pieces, promote_options="permissive").take(back)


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
