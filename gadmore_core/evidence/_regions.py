"""Whether the two ends of an edge lie in the same region of the graph, by its links alone.

In a dense graph every node is in many triangles, so their number does not show a ring. What does
is that the ring's members come from regions that have nothing else to do with each other.
"""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._vectors import lengths, normalise
from gadmore_core.numerics.cache_lines import empty_rows
from gadmore_core.numerics.column_statistics import means_and_spreads
from gadmore_core.numerics.parallel import filled

_WIDTH, _HOPS = 16, 4
_SHARED = 0.75  # of the median length
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads a number over all 64 bits.


def remoteness(edges: Edges) -> Array:
    """For each edge in a triangle, from 0 for ends in one region to 1 for unrelated ends.

    Noise that is averaged over a few hops ends up alike within a region, and unrelated between two.
    """
    if len(edges.in_triangles.tail) == 0:
        return np.empty(0, np.float32)
    position = _noise(edges)
    for _ in range(_HOPS):
        position = edges.neighbour_mean(position)
    centre = means_and_spreads(position[edges.degree > 0])[0].astype(np.float32)
    position -= centre
    # In the largest region the noise averages out, and what is left points anywhere. A further
    # coordinate that all nodes share keeps its nodes close together.
    position[:, -1] = _SHARED * np.median(lengths(position)[edges.degree > 0])
    apart = (1 - edges.in_triangles.dots(normalise(position))) * (1 + _SHARED**2)
    return np.square(np.clip(apart, 0, 1))


def _noise(edges: Edges) -> Array:
    """It is a hash of the degrees around each node, so the order of the nodes cannot change it."""
    around = (edges.adjacency @ edges.degree).astype(np.uint64)
    keys = (around * _MIXER + edges.degree.astype(np.uint64)) * _MIXER
    keys = (keys ^ keys >> np.uint64(32)) * _MIXER
    shifts = np.arange(_WIDTH, dtype=np.uint64) * np.uint64(3) + np.uint64(16)
    return filled(
        empty_rows(edges.num_nodes, _WIDTH),
        lambda rows: (keys[rows, None] >> shifts & np.uint64(7)).astype(np.float32) - 3.5,
    )
