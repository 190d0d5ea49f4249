"""Questions about long columns that are quick to answer because their cells repeat."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def run_starts(numbers: np.ndarray) -> NDArray[np.int64]:
    """Where each run of equal neighbours begins."""
    is_start = np.ones(len(numbers), bool)
    is_start[1:] = numbers[1:] != numbers[:-1]
    return np.flatnonzero(is_start)


def is_among(words: pa.Array, wanted: Sequence[str]) -> NDArray[np.bool_]:
    """For each cell. Of a dictionary, only the distinct words are compared."""
    if words.null_count or not pa.types.is_dictionary(words.type):
        return np.asarray(pc.is_in(words, pa.array(wanted, pa.string())).to_numpy(zero_copy_only=False))
    fits = np.array([word in wanted for word in words.dictionary.to_pylist()], bool)
    return np.full(len(words), fits[0]) if len(fits) == 1 else fits.take(words.indices.to_numpy())


def each_distinct(column: pa.Array, function: Callable[[Any], Any], kind: pa.DataType) -> pa.Array:
    """Calls Python once per distinct value, not once per row."""
    encoded = pc.dictionary_encode(column)
    return pa.array([function(value) for value in encoded.dictionary.to_pylist()], kind).take(encoded.indices)
