"""Reads in columns those lines of a CSV that are one whole record each, and that `csv` would read alike."""

import codecs
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from recon.read.formats.batch import Batch
from recon.read.formats.lines import Block
from recon.read.formats.unquoted_csv import cut
from recon.read.parse.columns import flags, may_have_spaces, trimmed

_WIDEST = 500  # columns that fit into one regular expression


@dataclass(frozen=True)
class PlainLines:
    """Some lines of one block."""

    block: Block
    numbers: NDArray[np.int64]
    columns: dict[str, pa.Array]

    def batch(self) -> Batch:
        block, numbers = self.block, self.numbers
        lines = cache(block.data.splitlines)
        return Batch(
            self.columns,
            pa.array(numbers),
            lambda row: str(lines()[numbers[row] - block.first].decode()),
            unfinished=block.unfinished,
        )

    def only(self, chosen: NDArray[np.bool_]) -> "PlainLines":
        columns = {name: cells.filter(chosen) for name, cells in self.columns.items()}
        return PlainLines(self.block, self.numbers[chosen], columns)

    def run_ends(self) -> NDArray[np.int64]:
        """For each line of the block, the number of the first line from there on that is not among these."""
        after = self.block.first + self.block.count
        ends = np.arange(self.block.first, after)
        ends[self.numbers - self.block.first] = after
        return np.minimum.accumulate(ends[::-1])[::-1]

    def merged(self, runs: Sequence[range], others: Batch) -> Batch:
        """The lines of `runs` and the rows of `others`, in the file's order."""
        if not runs:
            return others
        chosen = np.zeros(self.block.count, bool)
        for run in runs:
            chosen[run.start - self.block.first : run.stop - self.block.first] = True
        own, count = self.only(chosen[self.numbers - self.block.first]).batch(), len(others.lines)
        lines = pa.concat_arrays([others.lines, own.lines])
        order = np.argsort(lines.to_numpy(), kind="stable")
        places = np.flatnonzero(order < count).tolist()
        both = {name: pa.concat_arrays([others.columns[name], cells]) for name, cells in own.columns.items()}
        return replace(
            others,
            columns={name: cells.take(order) for name, cells in both.items()},
            lines=lines.take(order),
            text=lambda row: others.text(order[row]) if order[row] < count else own.text(order[row] - count),
            ragged={places[row]: why for row, why in others.ragged.items()},
            garbled={places[row]: why for row, why in others.garbled.items()},
        )


class PlainReader:
    def __init__(self, names: Sequence[str], wanted: dict[str, int], delimiter: str, quote: str) -> None:
        """`names` are those of the header, and `wanted` has the position of each column to be read."""
        self._names, self._wanted, self._delimiter, self._quote = names, wanted, delimiter, quote
        mark = re.escape(delimiter).replace("\\\t", "\t")
        cell = rf'(?:"(?:[^"\r\n\x00]|"")*"|[^"\r\n\x00{mark}]*)' if quote else rf"[^\r\n\x00{mark}]*"
        self._well_quoted = rf"^(?:{cell}(?:{mark}|\r\n?|\n))*{cell}$"
        self._one_record = rf"^{(cell + mark) * (len(names) - 1)}{cell}\r?\n$"

    def read(self, block: Block) -> PlainLines:
        if self._delimiter != " " and self._delimiter.isascii() and (found := self._all(block) or self._some(block)):
            return self._beyond_doubt(found)
        return PlainLines(block, np.zeros(0, np.int64), {})

    def _all(self, block: Block) -> PlainLines | None:
        if b"\0" in block.data:
            return None
        if (
            self._is_quoted(block)
            and not pc.match_substring_regex(pa.array([block.data]), self._well_quoted)[0].as_py()
        ):
            return None
        return self._parsed(block, block.data, np.arange(block.first, block.first + block.count))

    def _some(self, block: Block) -> PlainLines | None:
        ends = np.flatnonzero(np.frombuffer(block.data, np.uint8) == ord("\n")) + 1
        if len(ends) != block.count or len(self._names) > _WIDEST:
            return None
        offsets = np.concatenate([[0], ends]).astype(np.int32)
        lines = pa.StringArray.from_buffers(block.count, pa.py_buffer(offsets), pa.py_buffer(block.data))
        fits = flags(pc.match_substring_regex(lines, self._one_record))
        data = lines.filter(fits).buffers()[2].to_pybytes()[: np.diff(offsets)[fits].sum()]
        return self._parsed(block, data, np.flatnonzero(fits) + block.first)

    def _is_quoted(self, block: Block) -> bool:
        return bool(self._quote) and b'"' in block.data

    def _parsed(self, block: Block, data: bytes, numbers: NDArray[np.int64]) -> PlainLines | None:
        cells = None
        if not self._is_quoted(block):
            cells = cut(data, len(numbers), self._delimiter, len(self._names), set(self._wanted.values()))
        cells = cells or self._read_by_pyarrow(data, len(numbers))
        return PlainLines(block, numbers, {name: cells[at] for name, at in self._wanted.items()}) if cells else None

    def _read_by_pyarrow(self, data: bytes, lines: int) -> dict[int, pa.Array] | None:
        if data.startswith(codecs.BOM_UTF8):  # pyarrow would drop it
            return None
        names = [str(at) for at in range(len(self._names))]
        wanted = {str(at): pa.string() for at in self._wanted.values()}
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(data),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                pyarrow.csv.ParseOptions(delimiter=self._delimiter, quote_char=self._quote or False),
                pyarrow.csv.ConvertOptions(column_types=wanted, include_columns=list(wanted), check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        return {at: _whole(table[str(at)]) for at in self._wanted.values()} if len(table) == lines else None

    def _beyond_doubt(self, lines: PlainLines) -> PlainLines:
        """Without what may be a blank row or the header again. An indent is dropped, unless it may be in quotes."""
        columns, doubtful = dict(lines.columns), np.zeros(len(lines.numbers), bool)
        for name, cells in lines.columns.items():
            if not may_have_spaces(cells) or not pc.any(indented := pc.starts_with(cells, " ")).as_py():
                continue
            if self._is_quoted(lines.block):
                doubtful |= flags(indented)
            else:
                columns[name] = pc.ascii_ltrim(cells, " ")
        doubtful |= _in_each(pc.equal(trimmed(cells), "") for cells in columns.values())
        doubtful |= _in_each(pc.ends_with(columns[name], self._names[at]) for name, at in self._wanted.items())
        lines = replace(lines, columns=columns)
        return lines.only(~doubtful) if doubtful.any() else lines


def _whole(column: pa.ChunkedArray) -> pa.Array:
    """`combine_chunks` copies even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _in_each(masks: Iterable[pa.Array]) -> Any:
    """The rows for which all hold. It takes no more of them than it needs."""
    holds: Any = True
    for mask in masks:
        holds = holds & flags(mask)
        if not holds.any():
            break
    return holds
