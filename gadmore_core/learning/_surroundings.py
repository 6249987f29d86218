"""The mean, the highest and the lowest of some ranks among each node's neighbours."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.learning._ranks import MISSING, ranks
from gadmore_core.numerics.cache_lines import ahead, prefetch
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import filled, in_parallel, over_blocks

_WIDTH = 32  # columns at a time, which the processor handles as one vector
_BLOCK = 64


def among_neighbours(
    adjacency: sparse.csr_array, columns: Array, *outs: Array, with_own: bool = False
) -> None:
    """Write the ranked means to the first of `outs`, and the highest and lowest to any others.

    All are `[columns, num_nodes]`, though the last two may stop after the first few columns.
    Neighbours that lack a value are left out. `with_own` counts a node among its own neighbours.
    """
    num_nodes = adjacency.shape[0]
    rows = np.zeros((num_nodes, _WIDTH), np.uint8)
    for first in range(0, len(columns), _WIDTH):
        some = columns[first : first + _WIDTH]
        filled(rows[:, : len(some)], lambda nodes, some=some: some[:, nodes].T)  # type: ignore[misc]
        _summarise(adjacency, with_own, rows, *(out[first : first + len(some)] for out in outs))


def _summarise(
    adjacency: sparse.csr_array, with_own: bool, rows: Array, means: Array, *extremes: Array
) -> None:
    highest, lowest = extremes or (means[:0], means[:0])
    exact = np.empty(means.shape, np.float32)  # In a dense graph, means differ by very little.
    links = (adjacency.indptr, adjacency.indices, with_own)
    over_blocks(
        lambda at: _walk(at.start, at.stop, *links, rows.ravel(), exact, highest, lowest),
        len(rows),
        _WIDTH // 4,
    )
    in_parallel(lambda index: np.copyto(means[index], ranks(exact[index])), range(len(means)))


@compiled(error_model="numpy")
def _walk(
    first: int,
    end: int,
    starts: Array,
    others: Array,
    with_own: bool,
    rows: Array,
    means: Array,
    highest: Array,
    lowest: Array,
) -> None:
    # A block of nodes is finished first, so that each column is written a cache line at a time.
    sums, counts = np.empty((_BLOCK, _WIDTH), np.uint32), np.empty((_BLOCK, _WIDTH), np.uint32)
    highs, lows = np.empty((_BLOCK, _WIDTH), np.uint8), np.empty((_BLOCK, _WIDTH), np.uint8)
    for begin in range(first, end, _BLOCK):
        size = min(_BLOCK, end - begin)
        sums[:], counts[:], highs[:], lows[:] = 0, 0, 0, 255
        for place in range(size):
            total, count, high, low = sums[place], counts[place], highs[place], lows[place]
            node = begin + place
            for entry in range(starts[node] - with_own, starts[node + 1]):
                other = node
                if entry >= starts[node]:
                    prefetch(rows, ahead(others, entry) * _WIDTH)
                    other = others[entry]
                offset = np.uint64(other) * np.uint64(_WIDTH)
                for column in range(len(total)):
                    value = rows[offset + np.uint64(column)]
                    total[column] += value
                    count[column] += np.uint32(value != MISSING)
                    high[column] = max(high[column], value)
                    # Subtracting 1 wraps a missing value round to 255, which is never the lowest.
                    low[column] = min(low[column], np.uint8(value - np.uint8(1)))
        for column in range(len(means)):
            for place in range(size):
                known = np.float32(counts[place, column])
                means[column, begin + place] = np.float32(sums[place, column]) / known
        for column in range(len(highest)):
            for place in range(size):
                highest[column, begin + place] = highs[place, column]
                lowest[column, begin + place] = np.uint8(lows[place, column] + np.uint8(1))
