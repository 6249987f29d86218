"""Moments and ranks of columns that may have many millions of rows."""

import sys

import numpy as np

from data_contracts.graph import Array
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import over_blocks


def means_and_spreads(x: Array) -> tuple[Array, Array]:
    """In float64. A constant column's standard deviation is exactly zero."""
    origin = x[0].astype(np.float64)

    def sums(rows: slice) -> tuple[Array, Array]:
        block = x[rows].astype(np.float64)
        block -= origin
        return np.ones(len(block)) @ block, np.einsum("ij,ij->j", block, block)

    blocks = over_blocks(sums, len(x), x.shape[1], min_rows=256)
    mean, mean_square = np.sum(blocks, axis=0) / len(x)
    return origin + mean, np.sqrt(np.maximum(mean_square - mean**2, 0))


def values_at_quantiles(values: Array, shares: Array) -> Array:
    """`np.quantile` down the rows, by a sort, which is faster than its selection of several."""
    ordered = np.sort(values, axis=0)
    position = shares * (len(values) - 1)
    low, high = (ordered[end(position).astype(int)].T for end in (np.floor, np.ceil))
    return (low + (high - low) * (position % 1)).T


def quantiles(column: Array) -> Array:
    """Each value's position among the others, in (0, 1). Equal values share their middle one."""
    return sorted_and_ranked(column)[1] / (2 * len(column))


def sorted_and_ranked(column: Array) -> tuple[Array, Array]:
    """The values in order, and each one's `quantiles` as whole halves of a row. NaN is barred."""
    if column.dtype == np.float32:
        ordered, order = _sorted_with_rows(column)
    else:
        order = column.argsort().astype(np.int32)
        ordered = column[order]
    ranks = np.empty(len(column), dtype=np.int32)
    _rank(ordered[1:] != ordered[:-1], order, ranks)
    return ordered, ranks


def ascending(column: Array) -> Array:
    """The positions that sort the values as float32. Equal ones keep their order."""
    return _sorted_with_rows(column.astype(np.float32))[1]


def _sorted_with_rows(column: Array) -> tuple[Array, Array]:
    """Sorting a value and its row as one 64-bit integer is several times faster than argsort."""
    pairs = np.empty((len(column), 2), dtype=np.int32)
    rows, keys = pairs.T if sys.byteorder == "little" else pairs.T[::-1]
    rows[:], keys[:] = np.arange(len(column), dtype=np.int32), _flipped(column.view(np.int32))
    pairs.view(np.int64).ravel().sort()
    return _flipped(keys.copy()).view(np.float32), rows.copy()


def _flipped(bits: Array) -> Array:
    """Floats' bits as integers in the same order, and back again."""
    flipped = bits >> 31
    flipped &= 0x7FFFFFFF
    flipped ^= bits
    return flipped


@compiled()
def _rank(differs_from_next: Array, order: Array, ranks: Array) -> None:
    first = 0
    for last in range(len(order)):
        if last == len(order) - 1 or differs_from_next[last]:
            for position in range(first, last + 1):
                ranks[order[position]] = first + last + 1
            first = last + 1
