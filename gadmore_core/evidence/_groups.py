"""Unexpectedly dense groups: knots of edges that neither likeness nor popularity explains."""

import numpy as np
from scipy import special

from data_contracts.graph import Array
from gadmore_core.evidence._blocks import block_strength
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._likeness import Likeness

_ROUNDS = 4
_NEGLIGIBLE_WEIGHT = 1e-4
_LIKENESS_THAT_EXPLAINS = 1.5  # standard deviations, at which an edge is half expected


def group_signals(edges: Edges, likeness: Likeness) -> dict[str, Array]:
    expected = edges.degree[edges.tail] * edges.degree[edges.head] / max(1, edges.degree.sum())
    surprise = -np.log(-np.expm1(-expected))  # of this edge, given only the two degrees
    unpopular = np.minimum(1, surprise / np.log(1 + edges.num_nodes))
    unlike = unpopular * special.ndtr(_LIKENESS_THAT_EXPLAINS - likeness.of_ends)
    foreign = unpopular * special.ndtr(
        _LIKENESS_THAT_EXPLAINS - likeness.of_ends - likeness.of_surroundings
    )
    return {
        "tight_ring": np.log(0.03 + _ring_strength(edges, foreign, strictness=2)),
        "loose_ring": np.log(0.3 + _ring_strength(edges, unlike, strictness=1)),
        # Edges in triangles are left to the ring signals.
        "block": np.log1p(block_strength(edges, unlike / (1 + edges.triangles / 2))),
    }


def _ring_strength(edges: Edges, unexpected: Array, strictness: int) -> Array:
    """The unexpected edges in a node's tightest group, discounted by how incomplete it is.

    Each round, an edge stays a member as far as its ends share their other unexpected member
    edges, compared with the best edge at either end.
    """
    member = (edges.triangles > 0).astype(np.float64)
    for _ in range(_ROUNDS):
        size = np.sqrt(edges.sum_at_nodes(unexpected**2 * member))
        shared = edges.support(unexpected * member) / (0.5 + size[edges.tail] * size[edges.head])
        best = edges.max_at_nodes(shared, lowest=1e-9)
        member = (shared / np.maximum(best[edges.tail], best[edges.head])) ** strictness
        member[member < _NEGLIGIBLE_WEIGHT] = 0
    weight = unexpected * member
    strength = edges.sum_at_nodes(weight)
    closed = edges.sum_at_nodes(weight * edges.support(member))
    return strength * (closed / (1e-9 + strength * edges.sum_at_nodes(member))) ** strictness
