"""Reads a column in which every number has the same decimals, as money has, by pyarrow's quick cast to integers."""

import numpy as np
import pyarrow as pa

from recon.archive.schema import NARROW_DIGITS, NARROW_VALUE
from recon.read.parse.columns import laid_out

_LONGEST = 18  # digits that fit into an integer


def like_first(column: pa.Array, scale: int) -> pa.Array | None:
    """The first cell must be a plain number. Nothing, unless all differ from it only in sign and digits, and fit."""
    codes, offsets = laid_out(column)
    starts, ends = offsets[:-1] - offsets[0], offsets[1:] - offsets[0]
    ending = column[0].as_py().lstrip("-0123456789")  # the mark and the decimals, if it has any
    lengths = ends - starts
    if column.null_count or lengths.min() <= len(ending) or lengths.max() > min(NARROW_DIGITS + len(ending), _LONGEST):
        return None
    digits = codes.copy()
    if ending:
        marks = (ends - len(ending)).astype(np.intp)
        if (digits[marks] != ord(ending[0])).any():
            return None
        digits[marks] = ord("0")
    if others := np.count_nonzero(digits - np.uint8(ord("0")) > 9):
        is_signed = (digits.take(starts) == ord("-")) & (lengths > len(ending) + 1)
        if others != np.count_nonzero(is_signed):
            return None
    texts = pa.StringArray.from_buffers(len(column), pa.py_buffer(offsets - offsets[0]), pa.py_buffer(digits))
    return pa.array(_units(texts.cast(pa.int64()).to_numpy(), len(ending), scale)).view(NARROW_VALUE)


def _units(numbers: np.ndarray, ending: int, scale: int) -> np.ndarray:
    """Each number has a zero in place of its mark, which was that far from its end: 12.34 is 12034."""
    decimals, sizes = max(ending - 1, 0), np.abs(numbers)
    wholes = sizes // 10**ending
    sizes += wholes * (10**decimals - 10**ending)
    sizes *= 10 ** (NARROW_VALUE.scale - decimals - scale)
    return np.asarray(sizes * np.sign(numbers))
