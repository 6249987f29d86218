"""Unexpectedly dense groups: knots of edges that neither likeness nor popularity explains."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._blocks import block_strength
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._likeness import Likeness, unexplained
from gadmore_core.evidence._links import Links
from gadmore_core.evidence._regions import remoteness
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import both, filled

_ROUNDS = 4
_NEGLIGIBLE_WEIGHT = 1e-4


def group_signals(edges: Edges, likeness: Likeness) -> dict[str, Array]:
    closed, is_closed = edges.in_triangles, edges.triangles > 0
    unlike = _unexpected(edges, edges.degree, likeness.of_ends)
    foreign = _unexpected(
        closed, edges.degree, likeness.of_ends[is_closed] + likeness.of_surroundings
    )
    tight, loose = both(
        lambda: _ring_strength(closed, foreign, strictness=2),
        lambda: _ring_strength(closed, unlike[is_closed], strictness=1),
    )
    scattered = _scattered_ring(closed, unlike[is_closed] * remoteness(edges))
    # Edges in triangles are left to the ring signals.
    filled(unlike, lambda at: unlike[at] / (1 + edges.triangles[at] / 2))
    return {
        "tight_ring": np.log(0.03 + tight),
        "loose_ring": np.log(0.3 + loose),
        "scattered_ring": np.log(0.15 + scattered),
        "block": np.log1p(block_strength(edges, unlike)),
    }


def _scattered_ring(closed: Links, weight: Array) -> Array:
    """The triangles that a node has among remote nodes, for each of its remote neighbours."""
    return closed.sum_at_nodes(weight * closed.support(weight)) / (1 + closed.sum_at_nodes(weight))


def _unexpected(links: Links, degree: Array, likeness: Array) -> Array:
    """For each edge, from 0 to 1, how little its ends' popularity and likeness explain it."""
    total, counts = max(1, degree.sum()), degree.astype(np.float32)

    def of_block(at: slice) -> Array:
        expected = degree.take(links.tail[at]) * counts.take(links.head[at]) / total
        surprise = -np.log(-np.expm1(-expected))  # of this edge, given only the two degrees
        unpopular = np.minimum(1, surprise / np.log(1 + links.num_nodes))
        return unpopular * unexplained(likeness[at])

    return filled(np.empty(len(likeness), dtype=np.float32), of_block)


def _ring_strength(links: Links, unexpected: Array, strictness: int) -> Array:
    """The unexpected edges in a node's tightest group, discounted by how incomplete it is.

    Each round, an edge stays a member as far as its ends share their other unexpected member
    edges, compared with the best edge at either end.
    """
    weight = unexpected
    for _ in range(_ROUNDS):
        size = np.sqrt(links.sum_at_nodes(unexpected * weight))
        member = links.support(weight)
        _share(links.tail, links.head, size, member)
        _compare(links.tail, links.head, links.max_at_nodes(member, lowest=1e-9), member)
        member **= strictness
        kept = member >= _NEGLIGIBLE_WEIGHT
        links, unexpected, member = links.where(kept), unexpected[kept], member[kept]
        weight = unexpected * member
    strength = links.sum_at_nodes(weight)
    closed = links.sum_at_nodes(weight * links.support(member))
    return strength * (closed / (1e-9 + strength * links.sum_at_nodes(member))) ** strictness


@compiled(error_model="numpy")
def _share(tail: Array, head: Array, size: Array, support: Array) -> None:
    for edge in range(len(tail)):
        support[edge] /= 0.5 + size[tail[edge]] * size[head[edge]]


@compiled(error_model="numpy")
def _compare(tail: Array, head: Array, best: Array, shared: Array) -> None:
    for edge in range(len(tail)):
        shared[edge] /= max(best[tail[edge]], best[head[edge]])
