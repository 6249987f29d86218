"""Helpers for columns of text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.graph import Array

# These mean "empty" among numbers and dates. Among words they are words: NA is Namibia.
_PLACEHOLDERS = (
    r"(?i)^(na|n/a|n\.a\.|nan|nat|null|none|nil|missing|unknown|\\n|<na>|[-–—?.]+|#.+[!?]|#n/a)$"  # noqa: RUF001
)


def matches(cells: pa.Array, pattern: str) -> Array:
    """For each cell, whether the regular expression `pattern` is found in it."""
    found = pc.match_substring_regex(cells, pattern).fill_null(False)
    return found.to_numpy(zero_copy_only=False)


def is_filled(cells: pa.Array) -> Array:
    return cells.is_valid().to_numpy(zero_copy_only=False)


def without_placeholders(cells: pa.Array) -> pa.Array:
    """The cells, with words such as N/A made empty."""
    return pc.if_else(matches(cells, _PLACEHOLDERS), None, cells)


def floats(cells: pa.Array) -> Array:
    """The cells as numbers, with NaN for an empty one."""
    return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def plain_floats(cells: pa.ChunkedArray) -> Array | None:
    """Of text that is all numbers as a program writes them, or else None."""
    if cells.type != pa.string():
        return None
    try:
        floats(cells[:100])  # failing takes as long as succeeding
        return floats(cells)
    except pa.ArrowInvalid:
        return None


def distinct(cells: pa.ChunkedArray) -> tuple[pa.Array, Array]:
    """The distinct values, and each cell's position among them, or -1 for an empty cell."""
    encoded = pc.dictionary_encode(cells).combine_chunks()
    return encoded.dictionary, encoded.indices.fill_null(-1).to_numpy()


def spread(values: Array, positions: Array) -> Array:
    """The inverse of `distinct`, for values that have been parsed."""
    return np.append(values, np.nan)[positions]
