"""How much of what a node has, such as its counterparties, other nodes have too.

The work is linear in the links, hubs or not: it has a budget, which goes to the links that are
cheapest to follow. Those lead through rare items, which also say the most.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.evidence._settings import EvidenceSettings
from gadmore_core.numerics.cache_lines import LOOKAHEAD, ahead, prefetch
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import over_blocks

_UNIT = 1024  # Weights are whole multiples of its inverse, so that their sums are exact.
_MAX_HUB_SIZES = 5  # An item this many times as common as `hub_size` would count for nothing.
_CHANCE = 2  # times the expected overlap, since in a two-sided graph half of the links lead back
_BINS_PER_DOUBLING = 4
_NUM_BLOCKS = 8  # Each needs a table with a row for every node.


class Overlap(NamedTuple):
    """Each field has an entry for each node.

    J is the Jaccard index of two nodes' items. Hubs count less in it, and the items that the two
    would share by chance, given their sizes and the items' popularity, do not count.
    """

    twins: Array  # the sum of J^3 over the other nodes, which counts those that are nearly the same
    repeated: Array  # the sum of J^2 times the items shared beyond the first, which chance may give
    closest: Array  # the other node with the largest J, or -1
    company: Array  # how many other nodes have at least half of that J


def overlap_of(
    items: sparse.csr_array, holders: sparse.csr_array, sizes: Array, settings: EvidenceSettings
) -> Overlap:
    """Compare every node's items with every other's.

    Args:
        items: `[num_nodes, num_items]`, each node's items.
        holders: Its transpose.
        sizes: How many items each node has, counting those that nobody shares.
        settings: The size of a hub, and the budget.
    """
    num_nodes, popularity = items.shape[0], np.diff(holders.indptr)
    weight = np.rint(_UNIT / (1 + (popularity / settings.hub_size) ** 2)).astype(np.int32)
    is_useful = (popularity > 1) & (popularity <= _MAX_HUB_SIZES * settings.hub_size)
    cost = (popularity * is_useful).astype(np.int32)
    budget = max(settings.min_steps, settings.steps_per_link * items.nnz)
    steps = over_blocks(
        lambda at: _steps_by_price(items.indptr[at.start : at.stop + 1], items.indices, cost),
        num_nodes,
    )
    is_affordable = np.sum(steps, axis=0).cumsum() <= budget
    limit = 2.0 ** (is_affordable.sum() / _BINS_PER_DOUBLING)
    total = int(sizes.sum())
    found = Overlap(*np.zeros((2, num_nodes), np.float32), *np.zeros((2, num_nodes), np.int32))
    # What the walk needs of an item is side by side, so that it takes one trip to memory.
    by_item = np.column_stack([holders.indptr[:-1], cost, weight]).astype(np.int32)

    def walk(nodes: slice) -> None:
        shared, reached = np.zeros((num_nodes, 2), np.int32), np.empty(num_nodes + 1, np.int32)
        shared[:, 1] = sizes
        links = (items.indptr, items.indices, by_item, holders.indices)
        _walk(nodes.start, nodes.stop, *links, limit, total, shared, reached, *found)

    over_blocks(walk, num_nodes, width=256, min_rows=1 + num_nodes // _NUM_BLOCKS)
    return found


@compiled()
def _steps_by_price(starts: Array, item: Array, cost: Array) -> Array:
    """A link's price is what all of its node's links would cost, if each cost as much as it."""
    steps = np.zeros(64 * _BINS_PER_DOUBLING, np.int64)
    for node in range(len(starts) - 1):
        count = np.float32(starts[node + 1] - starts[node])
        for link in range(starts[node], starts[node + 1]):
            prefetch(cost, ahead(item, link + LOOKAHEAD))
            own = cost[item[link]]
            if own:
                steps[int(_BINS_PER_DOUBLING * np.log2(count * np.float32(own)))] += own
    return steps


@compiled(error_model="numpy")
def _walk(
    first: int,
    end: int,
    starts: Array,
    item: Array,
    by_item: Array,
    holder: Array,
    limit: float,
    total: int,
    shared: Array,
    reached: Array,
    twins: Array,
    repeated: Array,
    closest: Array,
    company: Array,
) -> None:
    """For each other node, `shared` has the weight that it shares with this one, and its size."""
    jaccard = np.empty(len(reached), np.float32)
    flat, rows = by_item.ravel(), shared.ravel()
    for node in range(first, end):
        count, popularity, max_cost = 0, 0.0, limit / (starts[node + 1] - starts[node])
        for link in range(starts[node], starts[node + 1]):
            prefetch(flat, 3 * ahead(item, link + LOOKAHEAD))
            prefetch(holder, by_item[ahead(item, link), 0])
            own = item[link]
            begin, cost, weight = by_item[own, 0], by_item[own, 1], by_item[own, 2]
            if cost < max_cost:
                popularity += weight / _UNIT * max(cost - 1, 0)
                for place in range(begin, begin + cost):
                    prefetch(rows, 2 * holder[np.uint32(place)])
                for place in range(begin, begin + cost):
                    other = np.uint32(holder[np.uint32(place)])
                    reached[np.uint32(count)] = other
                    count += (shared[other, 0] == 0) & (other != node)
                    shared[other, 0] += weight
        shared[node, 0] = 0
        cubes, squares, best, partner = 0.0, 0.0, 0.0, np.int64(-1)
        for index in range(count):
            other = np.uint32(reached[index])
            both, shared[other, 0] = shared[other, 0] / _UNIT, 0
            both = max(both - _CHANCE * popularity * shared[other, 1] / total, 0.0)
            share = both / (shared[node, 1] + shared[other, 1] - both)
            jaccard[index] = share
            cubes += share**3
            squares += share**2 * max(both - 1, 0)
            if share > best or (share == best and other < partner):
                best, partner = share, np.int64(other)
        twins[node], repeated[node], closest[node] = cubes, squares, partner
        for index in range(count):
            company[node] += jaccard[index] >= np.float32(best / 2)
