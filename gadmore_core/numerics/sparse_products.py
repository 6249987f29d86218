"""A graph's sparse matrix times dense float32 columns, on every core."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.numerics.cache_lines import ahead, empty_rows, prefetch, prefetch_row
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import over_blocks

_WORK_PER_ROW = 16  # sizes the blocks; these loops keep no temporaries


def product(matrix: sparse.csr_array, columns: Array) -> Array:
    """`matrix @ columns`."""
    out = empty_rows(matrix.shape[0], columns.shape[1])
    _multiply(matrix, np.ascontiguousarray(columns, dtype=np.float32)[:, None], out[:, None], 0, 0)
    return out


def propagate(matrix: sparse.csr_array, hops: Array) -> None:
    """Fill each of `[rows, hops, columns]` after the first with `matrix` times the one before."""
    for hop in range(1, hops.shape[1]):
        _multiply(matrix, hops, hops, hop - 1, hop)


def _multiply(matrix: sparse.csr_array, given: Array, out: Array, hop: int, out_hop: int) -> None:
    def multiply(rows: slice) -> None:
        starts = matrix.indptr[rows.start : rows.stop + 1]
        _product(starts, matrix.indices, matrix.data, given, hop, out[rows], out_hop)

    over_blocks(multiply, len(out), _WORK_PER_ROW)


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


@compiled(fastmath=True)
def _product(
    starts: Array, others: Array, values: Array, given: Array, hop: int, out: Array, out_hop: int
) -> None:
    _, depth, width = given.shape
    total = np.zeros(width, np.float32)  # apart from `given`, which may be `out` too
    for row in range(len(out)):
        for entry in range(starts[row], starts[row + 1]):
            prefetch_row(given, ahead(others, entry) * depth + hop)
            other, value = np.uint32(others[entry]), values[entry]
            for column in range(width):
                total[column] += value * given[other, hop, column]
        for column in range(width):
            out[row, out_hop, column], total[column] = total[column], 0


@compiled(fastmath=True)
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
            prefetch_row(columns, ahead(others, entry))
            prefetch(scale, ahead(others, entry))
            other = np.uint32(others[entry])
            weight = scale[other]
            for column in range(len(centre)):
                around[column] += weight * (columns[other, column] - centre[column])
        node = np.uint32(first + row)
        for column in range(len(centre)):
            total[column] += around[column] * scale[node] * (columns[node, column] - centre[column])
            around[column] = 0
