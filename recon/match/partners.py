"""Proposes each attempt's booking by the hashes of their keys. A hash proves nothing: the caller compares the keys."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Marks = NDArray[np.uint64]
NO_PARTNER = -1

_WORD = 8  # bytes
_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(_WORD + 1)], np.uint64)


def key_hashes(keys: pa.Array) -> Marks:
    """Equal keys get equal ones, best told apart by their high bits."""
    _, offset_bytes, data = keys.buffers()
    offsets = np.frombuffer(offset_bytes, np.int32)[keys.offset : keys.offset + len(keys) + 1]
    padded = b"".join([data or b"", bytes(_WORD)])
    word_at: Marks = np.ndarray(len(padded) - _WORD + 1, np.uint64, padded, strides=(1,))
    starts, left = offsets[:-1], np.diff(offsets)
    hashes = left.astype(np.uint64) * _ODD
    rows: slice | NDArray[np.intp] = slice(None)
    while len(starts):
        words = word_at[starts]
        if left.min() < _WORD:
            words &= _FIRST_BYTES.take(left, mode="clip")
        words ^= hashes[rows]
        words *= _ODD
        hashes[rows] = words.byteswap(inplace=True)  # the well-mixed high bits come down for the next round
        starts, left = starts + _WORD, left - _WORD
        if not (longer := left > 0).any():
            break
        if not longer.all():
            rows, starts, left = np.arange(len(keys))[rows][longer], starts[longer], left[longer]
    return hashes * _ODD


class Partners:
    """Rows are numbered through: first the sent ones, then the booked ones."""

    def __init__(self, sent_rows: int, booked_rows: int) -> None:
        self._sent_rows = sent_rows
        self._no_row = np.uint64(2 ** (sent_rows + booked_rows).bit_length() - 1)

    def marks(self, keys: pa.Array, first_row: int, may_pair: NDArray[np.bool_]) -> Marks:
        """A hash in the high bits, and a row's number in the low ones. A row that may not pair spoils its key."""
        rows = np.arange(first_row, first_row + len(keys), dtype=np.uint64)
        rows[~may_pair] = self._no_row
        return (key_hashes(keys) & ~self._no_row) | rows

    def found(self, marks: Sequence[Marks]) -> NDArray[np.int32]:
        """For each sent row its place among the booked ones, if the two are all that their hash has."""
        every = np.concatenate(marks)
        every.sort()
        like_next = np.concatenate([[False], (every[1:] ^ every[:-1]) <= self._no_row, [False]])
        is_first_of_two = like_next[1:-1] & ~like_next[:-2] & ~like_next[2:]
        every &= self._no_row
        sent, booked = (rows[is_first_of_two].astype(np.int32) for rows in (every[:-1], every[1:]))
        fits = (sent < self._sent_rows) & (booked >= self._sent_rows) & (booked != int(self._no_row))
        partners = np.full(self._sent_rows, NO_PARTNER, np.int32)
        partners[sent[fits]] = booked[fits] - self._sent_rows
        return partners
