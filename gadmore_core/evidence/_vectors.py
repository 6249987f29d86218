"""Row-wise helpers for the evidence modules."""

import numpy as np

from data_contracts.graph import Array

# Relative to the longest row. Anything shorter is round-off and has no direction.
_NEGLIGIBLE = 1e-6


def row_dots(first: Array, second: Array) -> Array:
    """The dot product of each row of `first` with the same row of `second`."""
    return np.einsum("ij,ij->i", first, second)


def lengths(vectors: Array) -> Array:
    """The Euclidean length of each row."""
    return np.sqrt(row_dots(vectors, vectors))


def normalise(vectors: Array) -> Array:
    """To unit length, in place."""
    length = lengths(vectors)
    scale = np.divide(1, length, np.zeros_like(length), where=length > _NEGLIGIBLE * length.max())
    vectors *= scale[:, None]
    return vectors


def log_size(sizes: Array) -> Array:
    """A logarithm of non-negative sizes that ignores their unit and accepts zeros."""
    positive = sizes[sizes > _NEGLIGIBLE * np.quantile(sizes, 0.99)]
    return np.log(0.1 + sizes / (np.median(positive) if len(positive) else 1))


def of_log_size(logs: Array) -> Array:
    """The sizes behind the results of `log_size`, as multiples of their median."""
    return np.exp(logs) - 0.1
