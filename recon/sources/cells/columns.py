"""Small operations on whole columns."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

_ZERO, _SPACE, _LAST_ASCII = np.uint8(ord("0")), ord(" "), 127


def flags(column: pa.Array) -> Flags:
    known = column.fill_null(False) if column.null_count else column
    if isinstance(known, pa.ChunkedArray):
        known = known.combine_chunks()
    bits = np.frombuffer(known.buffers()[1] or b"", np.uint8)  # NumPy unpacks them ten times as fast as pyarrow
    return np.unpackbits(bits, count=known.offset + len(known), bitorder="little")[known.offset :].view(bool)


def text_bytes(column: pa.Array) -> NDArray[np.uint8]:
    """All cells' bytes, end to end. One pass over them is much quicker than one over each cell."""
    return laid_out(column)[0]


def laid_out(column: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The cells' bytes, and where each cell begins in their buffer."""
    if not len(column):
        return np.zeros(0, np.uint8), np.zeros(1, np.int32)
    column = column.cast(pa.string())
    _, starts, data = column.buffers()
    offsets = np.frombuffer(starts, np.int32, len(column) + 1, 4 * column.offset)
    return np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]], offsets


def longest(column: pa.Array) -> int:
    """No cell has more bytes."""
    return int(np.diff(laid_out(column)[1]).max(initial=0))


def is_ascii(column: pa.Array) -> bool:
    return bool(text_bytes(column).max(initial=0) <= _LAST_ASCII)


def may_have_spaces(column: pa.Array) -> bool:
    # As signed bytes, those outside ASCII are below the space too.
    return bool(text_bytes(column).view(np.int8).min(initial=_LAST_ASCII) <= _SPACE)


def trimmed(column: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(column) if may_have_spaces(column) else column


def null_if_empty(column: pa.Array) -> pa.Array:
    empty = pc.equal(column, "")
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def fits_shape(column: pa.Array, pattern: str) -> Flags:
    """For a pattern to which all digits are alike. It is tried on each shape, of which a column has few."""
    data, offsets = laid_out(column)
    zeroed = data - _ZERO
    zeroed *= zeroed < 10
    np.subtract(data, zeroed, out=zeroed)
    cells = pa.StringArray.from_buffers(len(column), pa.py_buffer(offsets - offsets[0]), pa.py_buffer(zeroed))
    width = offsets[1] - offsets[0] if len(column) else 0
    if width and (np.diff(offsets) == width).all() and np.array_equal(zeroed[width:], zeroed[:-width]):
        fits = np.full(len(column), pc.match_substring_regex(cells[:1], pattern)[0].as_py())
    else:
        shapes = pc.dictionary_encode(cells)
        fits = flags(pc.match_substring_regex(shapes.dictionary, pattern)).take(shapes.indices.to_numpy())
    return fits & flags(column.is_valid()) if column.null_count else fits
