"""What the formats share that read most lines of a block as columns, and the others one by one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recon.read.formats.batch import Batch, concatenated
from recon.read.formats.lines import Block

FEWEST_LINES = 100  # fewer are read sooner than a pattern is compiled
Rows = NDArray[np.intp]


def line_array(block: Block) -> pa.Array:
    """As bytes, with their line ends. RE2 takes each byte for a character then, which is faster."""
    ends = np.flatnonzero(np.frombuffer(block.data, np.uint8) == ord("\n")) + 1
    if len(ends) != block.count:  # some end in CR alone
        return pa.array(block.data.splitlines(keepends=True), pa.binary())
    offsets = np.concatenate([[0], ends]).astype(np.int32)
    return pa.Array.from_buffers(pa.binary(), block.count, [None, pa.py_buffer(offsets), pa.py_buffer(block.data)])


def at_rows(lines: pa.Array, rows: Rows) -> pa.Array:
    return lines if len(rows) == len(lines) else lines.take(rows)


def numbered(lines: pa.Array, rows: Rows, first: int) -> Iterator[tuple[int, str]]:
    return zip((rows + first).tolist(), lines.take(rows).view(pa.string()).to_pylist(), strict=True)


def in_line_order(parts: Sequence[Batch]) -> Batch:
    """One batch. All but its rows and its count of skipped lines is as in the last part."""
    filled = [part for part in parts if len(part.lines)]
    whole = concatenated(filled or parts[-1:])
    if len(filled) > 1:
        whole = _taken(whole, np.argsort(whole.lines.to_numpy(), kind="stable"))
    first_named = min((part for part in filled if part.found), key=_first_record, default=whole)
    skipped = sum(part.skipped for part in parts)
    return replace(whole, skipped=skipped, found=first_named.found, resume_at=parts[-1].resume_at)


def woven(fast: Sequence[Batch], slow: Iterable[Batch]) -> Iterator[Batch]:
    """Each slow batch with the fast rows that are due by then. Only the last has a `resume_at`."""
    for batch in slow:
        due = fast
        if batch.resume_at is None:
            cuts = [(part, int(np.searchsorted(part.lines.to_numpy(), batch.lines[-1].as_py()))) for part in fast]
            due = [replace(_taken(part, np.arange(cut)), skipped=0) for part, cut in cuts]
            fast = [_taken(part, np.arange(cut, len(part.lines))) for part, cut in cuts]
        yield in_line_order([*due, batch])


def _first_record(batch: Batch) -> int:
    return next(int(line.as_py()) for row, line in enumerate(batch.lines) if row not in batch.garbled)


def _taken(batch: Batch, rows: Rows) -> Batch:
    def moved(reasons: dict[int, str]) -> dict[int, str]:
        return {int(row): reasons[rows[row]] for row in np.flatnonzero(np.isin(rows, list(reasons)))}

    return replace(
        batch,
        columns={name: column.take(rows) for name, column in batch.columns.items()},
        typed={name: marks.take(rows) for name, marks in batch.typed.items()},
        lines=batch.lines.take(rows),
        text=lambda row: batch.text(int(rows[row])),
        ragged=moved(batch.ragged),
        garbled=moved(batch.garbled),
    )
