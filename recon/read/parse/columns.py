"""Small operations on whole columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

_ZEROS = bytes.maketrans(b"123456789", b"000000000")


def flags(column: pa.Array) -> Flags:
    return np.asarray(column.fill_null(False).to_numpy(zero_copy_only=False))


def trimmed(column: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(column)


def null_if_empty(column: pa.Array) -> pa.Array:
    empty = pc.equal(column, "")
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def fits_shape(column: pa.Array, pattern: str) -> Flags:
    """For a pattern to which all digits are alike. It is tried on each shape, of which a column has few."""
    *others, data = column.buffers()
    zeroed = pa.py_buffer(data.to_pybytes().translate(_ZEROS))
    shapes = pc.dictionary_encode(
        pa.Array.from_buffers(column.type, len(column), [*others, zeroed], offset=column.offset)
    )
    return flags(pc.match_substring_regex(shapes.dictionary, pattern).take(shapes.indices))


def each_distinct(column: pa.Array, function: Callable[[Any], Any], kind: pa.DataType) -> pa.Array:
    """Calls Python once per distinct value, not once per row."""
    encoded = pc.dictionary_encode(column)
    return pa.array([function(value) for value in encoded.dictionary.to_pylist()], kind).take(encoded.indices)
