"""How alike the two ends of each edge are, compared with chance."""

from dataclasses import dataclass

import numpy as np

from data_contracts.graph import Array
from gadmore_core.column_statistics import means_and_spreads
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._vectors import normalise
from gadmore_core.parallel import filled, over_blocks

# A small neighbourhood may be mostly the ring that is being looked for, so it counts for less.
_HALF_TRUSTED_DEGREE = 30


@dataclass(frozen=True)
class Likeness:
    """Cosines, in standard deviations above chance."""

    of_ends: Array  # [num_edges]
    # [edges in triangles], the same for the ends' neighbours, shrunk where it is unreliable.
    of_surroundings: Array


def likeness_of(edges: Edges, unit: Array, near: Array, cosine: Array) -> Likeness:
    """`unit` is each profile's direction, and `cosine` its dots.

    `near`, the neighbours' mean of `unit`, is used up.
    """
    surroundings = normalise(near)
    centre = means_and_spreads(surroundings)[0]
    normalise(filled(surroundings, lambda rows: surroundings[rows] - centre))
    trust = (edges.degree / (edges.degree + _HALF_TRUSTED_DEGREE)).astype(np.float32)
    closed = edges.in_triangles
    of_surroundings = _above_chance(closed.dots(surroundings), surroundings, edges.degree)
    of_surroundings *= trust[closed.tail]  # which has the lower degree
    return Likeness(_above_chance(cosine, unit, edges.degree), of_surroundings)


def _above_chance(cosine: Array, unit: Array, degree: Array) -> Array:
    """Standardise by the exact mean and variance of the cosine of two random edge ends."""
    share = (degree / max(1, degree.sum())).astype(np.float32)
    moments = over_blocks(lambda rows: (unit[rows].T * share[rows]) @ unit[rows], *unit.shape)
    mean = np.square(share @ unit).sum()
    variance = np.square(sum(moments)).sum() - mean**2
    return (cosine - mean) / np.float32(np.sqrt(max(variance, 1e-3)))
