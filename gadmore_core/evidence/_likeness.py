"""How alike the two ends of each edge are, compared with chance."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from data_contracts.graph import Array
from gadmore_core.evidence._listed_edges import ListedEdges
from gadmore_core.evidence._vectors import normalise
from gadmore_core.numerics.column_statistics import means_and_spreads
from gadmore_core.numerics.parallel import filled, over_blocks

# A small neighbourhood may be mostly the ring that is being looked for, so it counts for less.
_HALF_TRUSTED_DEGREE = 30
_LIKENESS_THAT_EXPLAINS = 1.5  # standard deviations, at which an edge is half expected
_ENOUGH_EDGES = 100


@dataclass(frozen=True)
class Likeness:
    """Cosines, in standard deviations above chance."""

    of_ends: Array  # [num_edges]
    # [edges in triangles], the same for the ends' neighbours, shrunk where it is unreliable.
    of_surroundings: Array
    homophily: float  # the mean over the edges whose ends both have attributes


def likeness_of(listed: ListedEdges, unit: Array, near: Array, cosine: Array) -> Likeness:
    """`unit` is each profile's direction, and `cosine` its dots along the comparable edges.

    `near`, the listed neighbours' mean of `unit`, is used up.
    """
    edges = listed.edges
    compared = _above_chance(cosine, unit, listed.if_listed(edges.degree, 0))
    # A handful of comparable edges may not set a trait of the whole graph.
    homophily = compared.sum() / max(1, len(compared), min(len(edges.tail), _ENOUGH_EDGES))
    return Likeness(_of_all_edges(listed, compared), _of_surroundings(listed, near), homophily)


def unexplained(likeness: Array) -> Array:
    """From 0 to 1, how little this much likeness explains an edge."""
    return special.ndtr(_LIKENESS_THAT_EXPLAINS - likeness)


def _of_all_edges(listed: ListedEdges, compared: Array) -> Array:
    """An edge with an unlisted end counts as explained just as far as the average compared edge.

    Where neighbours are alike, that would excuse nearly every edge on the word of a few. So the
    usual likeness counts only in proportion to the share of the edges that were compared.
    """
    num_edges = len(listed.edges.tail)
    if len(compared) == num_edges:
        return compared
    likeness = np.zeros(num_edges, dtype=np.float32)
    if len(compared):
        compared = compared - (1 - len(compared) / num_edges) * _usual(compared)
        likeness[:] = _usual(compared)
        likeness[listed.comparable] = compared
    return likeness


def _usual(likeness: Array) -> float:
    """The one likeness that would explain these edges as far as theirs do on average."""
    mean = np.clip(unexplained(likeness).mean(dtype=np.float64), 1e-9, 1 - 1e-9)
    return float(_LIKENESS_THAT_EXPLAINS - special.ndtri(mean))


def _of_surroundings(listed: ListedEdges, near: Array) -> Array:
    """A node's surroundings are its listed neighbours, whether or not it is listed itself."""
    closed, surrounded = listed.edges.in_triangles, listed.count > 0
    is_partial = listed.listed is not None and surrounded.any()
    surroundings = normalise(near)
    centre = means_and_spreads(surroundings[surrounded] if is_partial else surroundings)[0]
    normalise(filled(surroundings, lambda rows: surroundings[rows] - centre))
    trust = (listed.count / (listed.count + _HALF_TRUSTED_DEGREE)).astype(np.float32)
    likeness = _above_chance(
        closed.dots(surroundings), surroundings, listed.edges.degree * surrounded
    )
    # The tail has the lower degree, but the head may have fewer listed neighbours.
    likeness *= (
        np.minimum(trust[closed.tail], trust[closed.head]) if is_partial else trust[closed.tail]
    )
    return likeness


def _above_chance(cosine: Array, unit: Array, degree: Array) -> Array:
    """Standardise by the exact mean and variance of the cosine of two random edge ends."""
    share = (degree / max(1, degree.sum())).astype(np.float32)
    moments = over_blocks(lambda rows: (unit[rows].T * share[rows]) @ unit[rows], *unit.shape)
    mean = np.square(share @ unit).sum()
    variance = np.square(sum(moments)).sum() - mean**2
    return (cosine - mean) / np.float32(np.sqrt(max(variance, 1e-3)))
