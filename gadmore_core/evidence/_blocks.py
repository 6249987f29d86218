"""Nodes that share many unexpected neighbours, as in a bipartite block, which has no triangles."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._edges import Edges
from gadmore_core.numerics.cache_lines import LOOKAHEAD, ahead, prefetch
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import over_blocks

# Walks of two steps go only through each node's heaviest edges, so a hub costs no more than others.
_MAX_EDGES_PER_NODE = 48
_TABLE_BITS = 13  # a hash table with ample room for one node's walks
_NOBODY = 2**32 - 1
_WORK_PER_NODE = 32  # sizes the blocks


def block_strength(edges: Edges, weight: Array) -> Array:
    """For each node, its overlap with the nodes that share two or more of its neighbours."""
    starts, num_nodes = edges.adjacency.indptr.astype(np.uint32), edges.num_nodes
    neighbour, heft = np.empty(starts[-1], np.uint32), np.empty(starts[-1], weight.dtype)
    _both_ways(edges.tail, edges.head, weight, starts.copy(), neighbour, heft)
    cutoff, (size, strength) = np.zeros(num_nodes, weight.dtype), np.zeros((2, num_nodes))

    def find_cutoffs(nodes: slice) -> None:
        heaviest = np.empty(_MAX_EDGES_PER_NODE + 1, weight.dtype)
        _cutoffs(starts[nodes.start :], heft, heaviest, cutoff[nodes])

    def add_overlaps(nodes: slice) -> None:
        keys, reached = np.full((2, 2**_TABLE_BITS), _NOBODY, np.uint32)
        table = (keys, np.zeros((len(keys), 2), weight.dtype), reached)
        _overlaps(nodes.start, nodes.stop, starts, neighbour, heft, size, *table, strength)

    over_blocks(find_cutoffs, num_nodes, _WORK_PER_NODE)
    _prune(starts, neighbour, heft, cutoff, size)
    over_blocks(add_overlaps, num_nodes, _WORK_PER_NODE)
    return np.cbrt(strength)


@compiled()
def _both_ways(
    tail: Array, head: Array, weight: Array, free: Array, neighbour: Array, heft: Array
) -> None:
    for edge in range(len(tail)):
        prefetch(free, ahead(head, edge + LOOKAHEAD))
        prefetch(neighbour, free[ahead(head, edge)])
        prefetch(heft, free[ahead(head, edge)])
        for node, other in ((tail[edge], head[edge]), (head[edge], tail[edge])):
            neighbour[free[node]], heft[free[node]] = other, weight[edge]
            free[node] += 1


@compiled()
def _cutoffs(starts: Array, weight: Array, heaviest: Array, cutoff: Array) -> None:
    """The weight of each node's first edge beyond the limit. Ties go together, in any order."""
    for node in range(len(cutoff)):
        if starts[node + 1] - starts[node] > _MAX_EDGES_PER_NODE:
            for place in range(len(heaviest)):
                heaviest[place] = 0
            for edge in range(starts[node], starts[node + 1]):
                value = weight[edge]
                if value > heaviest[0]:  # an insertion into ascending order, without branches
                    for place in range(_MAX_EDGES_PER_NODE):
                        heaviest[place] = min(max(heaviest[place], value), heaviest[place + 1])
                    heaviest[-1] = max(heaviest[-1], value)
            cutoff[node] = heaviest[0]


@compiled()
def _prune(starts: Array, neighbour: Array, weight: Array, cutoff: Array, size: Array) -> None:
    """Keep, in place, the edges that pass both ends' cutoffs, and give each node's `size`."""
    kept = begin = 0
    for node in range(len(cutoff)):
        first = kept
        for edge in range(begin, starts[node + 1]):
            prefetch(cutoff, ahead(neighbour, edge + LOOKAHEAD))
            other, value = neighbour[edge], weight[edge]
            neighbour[kept], weight[kept] = other, value
            kept += value > max(cutoff[node], cutoff[other])
        begin, starts[node + 1] = starts[node + 1], kept
        squares = 0.5
        for edge in range(first, kept):
            squares += weight[edge] ** 2
        size[node] = squares**0.5


@compiled(error_model="numpy")
def _overlaps(
    first: int,
    end: int,
    starts: Array,
    neighbour: Array,
    weight: Array,
    size: Array,
    keys: Array,
    shared: Array,
    reached: Array,
    strength: Array,
) -> None:
    """For each other node in `keys`, `shared` has the walks' weight and that of their pairs."""
    mask = len(keys) - 1
    for node in range(first, end):
        count = 0
        for edge in range(starts[node], starts[node + 1]):
            prefetch(starts, ahead(neighbour, edge))
            soon = starts[ahead(neighbour, edge - LOOKAHEAD // 2)]
            for offset in (0, 16):
                prefetch(neighbour, soon + offset)
                prefetch(weight, soon + offset)
            middle, own = neighbour[edge], weight[edge]
            for onward in range(np.uint64(starts[middle]), np.uint64(starts[middle + 1])):
                other, walk = neighbour[onward], own * weight[onward]
                slot = np.uint32(other * 2654435761) >> (32 - _TABLE_BITS) & mask
                while (keys[slot] != other) & (keys[slot] != _NOBODY):
                    slot = (slot + 1) & mask
                reached[np.uint32(count)] = slot
                count += keys[slot] == _NOBODY
                keys[slot] = other
                shared[slot, 1] += walk * shared[slot, 0]
                shared[slot, 0] += walk
        total = 0.0
        for index in range(count):
            slot = reached[index]
            if shared[slot, 1] > 0 and keys[slot] != node:
                # Cubed, so that a few close twins outweigh many chance overlaps.
                total += (shared[slot, 1] / (size[node] * size[keys[slot]])) ** 3
            keys[slot], shared[slot, 0], shared[slot, 1] = _NOBODY, 0, 0
        strength[node] = total
