"""Nodes that share many unexpected neighbours, as in a bipartite block, which has no triangles."""

import numba
import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.evidence._edges import Edges

# Walks of two steps go only through each node's heaviest edges, so a hub costs no more than others.
_MAX_EDGES_PER_NODE = 48


def block_strength(edges: Edges, weight: Array) -> Array:
    """For each node, its overlap with the nodes that share two or more of its neighbours."""
    one_way = sparse.csr_array((weight, (edges.tail, edges.head)), edges.adjacency.shape)
    both_ways = one_way + one_way.T
    cutoff = _cutoffs(both_ways.indptr, both_ways.data)
    row_cutoff = np.repeat(cutoff, np.diff(both_ways.indptr))
    both_ways.data[both_ways.data <= np.maximum(row_cutoff, cutoff[both_ways.indices])] = 0
    both_ways.eliminate_zeros()
    size = np.sqrt(0.5 + (both_ways * both_ways).sum(axis=1))
    return _overlaps(both_ways.indptr, both_ways.indices, both_ways.data, size)


@numba.njit(cache=True, nogil=True)
def _cutoffs(starts: Array, weight: Array) -> Array:
    """The weight of each node's first edge beyond the limit. Ties go together, in any order."""
    cutoff = np.zeros(len(starts) - 1)
    for node in range(len(cutoff)):
        own = weight[starts[node] : starts[node + 1]]
        if len(own) > _MAX_EDGES_PER_NODE:
            cutoff[node] = np.sort(own)[-_MAX_EDGES_PER_NODE - 1]
    return cutoff


@numba.njit(cache=True, nogil=True)
def _overlaps(starts: Array, neighbour: Array, weight: Array, size: Array) -> Array:
    strength = np.zeros(len(size))
    shared = np.zeros((len(size), 2))  # by other node: the walks' weight, and that of their pairs
    reached = np.empty(_MAX_EDGES_PER_NODE**2, dtype=np.int64)
    for node in range(len(size)):
        count = 0
        for edge in range(starts[node], starts[node + 1]):
            for onward in range(starts[neighbour[edge]], starts[neighbour[edge] + 1]):
                other, walk = neighbour[onward], weight[edge] * weight[onward]
                if other > node and walk > 0:
                    if shared[other, 0] == 0:
                        reached[count] = other
                        count += 1
                    shared[other, 1] += walk * shared[other, 0]
                    shared[other, 0] += walk
        for other in reached[:count]:
            if shared[other, 1] > 0:
                # Cubed, so that a few close twins outweigh many chance overlaps.
                overlap = (shared[other, 1] / (size[node] * size[other])) ** 3
                strength[node] += overlap
                strength[other] += overlap
            shared[other, 0] = shared[other, 1] = 0
    return strength ** (1 / 3)
