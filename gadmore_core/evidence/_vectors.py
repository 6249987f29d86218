"""Row-wise helpers for the evidence modules."""

from collections.abc import Callable

import numpy as np

from data_contracts.graph import Array
from gadmore_core.cache_lines import empty_rows
from gadmore_core.parallel import filled

# Relative to the longest row. Anything shorter is round-off and has no direction.
_NEGLIGIBLE = 1e-6


def row_dots(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->i", first, second)


def lengths(vectors: Array) -> Array:
    return np.sqrt(row_dots(vectors, vectors))


def directions(vectors: Array, change: Callable[[Array], Array] = lambda rows: rows) -> Array:
    """The rows at unit length, after `change`, which is given a block of them at a time."""
    unit = filled(empty_rows(*vectors.shape), lambda rows: change(vectors[rows]))
    length = lengths(unit)
    scale = np.divide(1, length, np.zeros_like(length), where=length > _NEGLIGIBLE * length.max())
    unit *= scale[:, None]
    return unit


def log_size(sizes: Array) -> Array:
    """A logarithm of non-negative sizes that ignores their unit and accepts zeros."""
    positive = sizes[sizes > _NEGLIGIBLE * np.quantile(sizes, 0.99)]
    return np.log(0.1 + sizes / (np.median(positive) if len(positive) else 1))
