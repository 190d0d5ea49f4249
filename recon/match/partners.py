"""Proposes each attempt's booking by the hashes of their keys. A hash proves nothing: the caller compares the keys."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recon.sources.cells.columns import Flags

Marks = NDArray[np.uint64]
NO_PARTNER = -1

_NO_MARK = np.uint64(2**64 - 1)
_MARKS_AT_ONCE = 2**16  # they fit into a processor's cache
_WORD = 8  # bytes
_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(_WORD + 1)], np.uint64)


def key_hashes(keys: pa.Array) -> Marks:
    """Equal keys get equal ones, best told apart by their high bits."""
    _, offset_bytes, data = keys.buffers()
    offsets = np.frombuffer(offset_bytes, np.int32)[keys.offset : keys.offset + len(keys) + 1]
    padded = b"".join([data or b"", bytes(_WORD)])
    word_at: Marks = np.ndarray(len(padded) - _WORD + 1, np.uint64, padded, strides=(1,))
    lengths = np.diff(offsets)
    if len(keys) and lengths.min() == lengths.max() > 0:  # then the words lie at even steps
        length = int(lengths[0])
        return _hashes(length, lambda at: word_at[offsets[0] + at : offsets[-1] : length])
    hashes = np.zeros(len(keys), np.uint64)
    by_length = np.argsort(lengths.astype(np.uint16), kind="stable")  # a key has at most 4 KiB
    for rows in np.split(by_length, np.flatnonzero(np.diff(lengths[by_length])) + 1) if len(keys) else ():
        hashes[rows] = _hashes(int(lengths[rows[0]]), partial(_words, word_at, offsets[rows]))
    return hashes


def _words(word_at: Marks, starts: NDArray[np.int32], at: int) -> Marks:
    return word_at[starts + at]


def _hashes(length: int, words_at: Callable[[int], Marks]) -> Marks:
    """Of keys of one length. `words_at` gives each key's eight bytes from a position on."""
    hashes = np.full(len(words_at(0)), length * int(_ODD) % 2**64, np.uint64)
    for at in range(0, length, _WORD):
        hashes ^= words_at(at) & _FIRST_BYTES[min(length - at, _WORD)]
        hashes *= _ODD
        hashes.byteswap(inplace=True)  # a product carries a change only upwards
        hashes *= _ODD
    return hashes


class Partners:
    """Rows are numbered through: first the sent ones, then the booked ones.

    Each has a mark: its key's hash in the high bits, and its number in the low ones. Sorted, partners are neighbours.
    """

    def __init__(self, sent_rows: int, booked_rows: int, spared_keys: pa.Array) -> None:
        rows = sent_rows + booked_rows
        self._sent_rows = sent_rows
        self._no_row = np.uint64(2 ** rows.bit_length() - 1)
        self._marks = np.zeros(rows + len(spared_keys), np.uint64)
        self._marks[rows:] = key_hashes(spared_keys) | self._no_row

    def note(self, keys: pa.Array, first_row: int, counts: Flags, may_pair: Flags) -> None:
        """Every row must be. One that counts and may not pair spoils its key."""
        rows = np.arange(first_row, first_row + len(keys), dtype=np.uint64)
        rows[~may_pair] = self._no_row
        marks = (key_hashes(keys) & ~self._no_row) | rows
        marks[~counts] = _NO_MARK
        self._marks[first_row : first_row + len(keys)] = marks

    def found(self, pool: Executor) -> NDArray[np.int32]:
        """For each sent row its place among the booked ones, if the two are all that their hash has."""
        middle = len(self._marks) // 2
        self._marks.partition(middle)
        list(pool.map(np.ndarray.sort, (self._marks[:middle], self._marks[middle:])))
        partners = np.full(self._sent_rows, NO_PARTNER, np.int32)

        def enter(start: int) -> None:
            sent, booked = self._twos(start, start + _MARKS_AT_ONCE)
            fits = (sent < self._sent_rows) & (booked >= self._sent_rows) & (booked != int(self._no_row))
            partners[sent[fits]] = booked[fits] - self._sent_rows

        list(pool.map(enter, range(0, len(self._marks), _MARKS_AT_ONCE)))
        return partners

    def _twos(self, start: int, stop: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The two rows of each hash that has just two, the first of which is among these marks."""
        before = min(start, 1)
        marks = self._marks[start - before : stop + 2]  # with their neighbours
        like_next = np.concatenate([[False], (marks[1:] ^ marks[:-1]) <= self._no_row, [False]])
        is_first_of_two = like_next[1:-1] & ~like_next[:-2] & ~like_next[2:]
        firsts = np.flatnonzero(is_first_of_two[before : before + stop - start])
        rows = (marks[before:] & self._no_row).view(np.int64)
        return rows.take(firsts), rows[1:].take(firsts)
