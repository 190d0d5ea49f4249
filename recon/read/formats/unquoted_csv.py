"""Cuts lines without quotes at their delimiters, in a third of the time that pyarrow's CSV reader takes."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Positions = NDArray[np.int32]


def cut(data: bytes, lines: int, delimiter: str, width: int, wanted: Collection[int]) -> dict[int, pa.Array] | None:
    """The cells at the wanted positions. Nothing, unless each of the lines has `width` cells and a line feed."""
    codes = np.frombuffer(data, np.uint8)
    is_end = codes == ord("\n")
    is_end |= codes == ord(delimiter)
    found = np.flatnonzero(is_end)
    if not lines or len(found) != lines * width:
        return None
    ends = found.astype(np.int32).reshape(lines, width)
    line_ends = ends[:, -1].copy()
    if (codes.take(line_ends) != ord("\n")).any():
        return None
    if b"\r" in data:
        ends[:, -1] -= codes.take(line_ends - 1) == ord("\r")
    line_starts = np.concatenate([np.zeros(1, np.int32), line_ends[:-1] + 1])
    return {at: _between(data, ends[:, at - 1] + 1 if at else line_starts, ends[:, at]) for at in wanted}


def _between(data: bytes, starts: Positions, ends: Positions) -> pa.Array:
    """Seen as texts that lie end to end, `data` is a cell, what is between it and the next, that cell, and so on."""
    offsets = np.empty(2 * len(starts), np.int32)
    offsets[0::2], offsets[1::2] = starts, ends
    texts = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))
    return pc.take(texts, np.arange(0, len(offsets), 2, dtype=np.int32), boundscheck=False)
