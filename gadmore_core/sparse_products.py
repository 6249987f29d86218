"""A graph's sparse matrix times dense float32 columns, on every core."""

import numba
import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.cache_lines import empty_rows, prefetch_row
from gadmore_core.parallel import over_blocks

_WORK_PER_ROW = 16  # sizes the blocks; these loops keep no temporaries


def product(matrix: sparse.csr_array, columns: Array) -> Array:
    """`matrix @ columns`."""
    columns = np.ascontiguousarray(columns, dtype=np.float32)
    out = empty_rows(matrix.shape[0], columns.shape[1])

    def multiply(rows: slice) -> None:
        starts = matrix.indptr[rows.start : rows.stop + 1]
        _product(starts, matrix.indices, matrix.data, columns, out[rows])

    over_blocks(multiply, len(out), _WORK_PER_ROW)
    return out


def agreement(adjacency: sparse.csr_array, scale: Array, columns: Array, centre: Array) -> Array:
    """`u @ adjacency @ u` for each column's `u = scale * (column - centre)`.

    `adjacency` is symmetric, 0/1 and without loops, so each edge is visited from one end.
    """

    def add_up(rows: slice) -> Array:
        starts, total = adjacency.indptr[rows.start : rows.stop + 1], np.zeros((2, len(centre)))
        # A copy, in which the loop over this block's edges is compacted.
        others = adjacency.indices[starts[0] : starts[-1]].copy()
        _agreement(rows.start, starts - starts[0], others, scale, columns, centre, *total)
        return total[0]

    return 2 * np.sum(over_blocks(add_up, len(columns), _WORK_PER_ROW), axis=0)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _product(starts: Array, others: Array, values: Array, columns: Array, out: Array) -> None:
    for row in range(len(out)):
        for column in range(out.shape[1]):
            out[row, column] = 0
        for entry in range(starts[row], starts[row + 1]):
            prefetch_row(columns, others, entry)
            other, value = np.uint32(others[entry]), values[entry]
            for column in range(out.shape[1]):
                out[row, column] += value * columns[other, column]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _agreement(
    first: int,
    starts: Array,
    others: Array,
    scale: Array,
    columns: Array,
    centre: Array,
    total: Array,
    around: Array,
) -> None:
    kept = begin = 0
    for row in range(len(starts) - 1):
        for entry in range(begin, starts[row + 1]):
            others[kept] = others[entry]
            kept += others[entry] < first + row
        begin, starts[row + 1] = starts[row + 1], kept
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            prefetch_row(columns, others, entry)
            other = np.uint32(others[entry])
            weight = scale[other]
            for column in range(len(centre)):
                around[column] += weight * (columns[other, column] - centre[column])
        node = np.uint32(first + row)
        for column in range(len(centre)):
            total[column] += around[column] * scale[node] * (columns[node, column] - centre[column])
            around[column] = 0
