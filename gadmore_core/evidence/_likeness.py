"""How alike the two ends of each edge are, compared with chance."""

from dataclasses import dataclass

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._vectors import directions

# A small neighbourhood may be mostly the ring that is being looked for, so it counts for less.
_HALF_TRUSTED_DEGREE = 30


@dataclass(frozen=True)
class Likeness:
    unit: Array  # [num_nodes, components], each profile's direction
    near: Array  # [num_nodes, components], the mean of `unit` over the neighbours
    cosine: Array  # [num_edges]
    of_ends: Array  # [num_edges], the cosine in standard deviations above chance
    of_surroundings: Array  # [num_edges], the same for `near`, shrunk where it is unreliable


def likeness_of(edges: Edges, components: Array) -> Likeness:
    unit = directions(components)
    near = edges.neighbour_mean(unit)
    cosine = edges.dots(unit)

    surroundings = directions(near)
    surroundings = directions(surroundings - surroundings.mean(axis=0, dtype=np.float64))
    degree = edges.degree[edges.tail]  # the lower of the two
    trust = degree / (degree + _HALF_TRUSTED_DEGREE)
    of_surroundings = trust * _above_chance(edges.dots(surroundings), surroundings, edges.degree)
    return Likeness(unit, near, cosine, _above_chance(cosine, unit, edges.degree), of_surroundings)


def _above_chance(cosine: Array, unit: Array, degree: Array) -> Array:
    """Standardise by the exact mean and variance of the cosine of two random edge ends."""
    share = (degree / max(1, degree.sum())).astype(np.float32)
    mean = np.square(share @ unit).sum()
    variance = np.square((unit.T * share) @ unit).sum() - mean**2
    return (cosine - mean) / np.sqrt(max(variance, 1e-3))
