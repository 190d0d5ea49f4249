"""Small operations on whole columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]


def flags(column: pa.Array) -> Flags:
    return np.asarray(column.fill_null(False).to_numpy(zero_copy_only=False))


def trimmed(column: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(column)


def null_if_empty(column: pa.Array) -> pa.Array:
    empty = pc.equal(column, "")
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def each_distinct(column: pa.Array, function: Callable[[Any], Any], kind: pa.DataType) -> pa.Array:
    """Calls Python once per distinct value, not once per row."""
    encoded = pc.dictionary_encode(column)
    return pa.array([function(value) for value in encoded.dictionary.to_pylist()], kind).take(encoded.indices)
