"""How alike a node's embedding is to its neighbours', computed along the edges."""

import torch
from torch import Tensor

from gadmore_core.baselines.blocks._operators import Operator


def row_dots(first: Tensor, second: Tensor) -> Tensor:
    return (first * second).sum(dim=-1)


def unit_rows(vectors: Tensor) -> Tensor:
    """A zero row stays zero, and so has cosine 0 with everything."""
    return vectors * row_dots(vectors, vectors).clamp_min(1e-24).rsqrt()[..., None]


def local_affinity(z: Tensor, neighbour_mean: Operator) -> Tensor:
    """Each node's mean cosine with its neighbours, under a row-normalised adjacency."""
    unit = unit_rows(z)
    return row_dots(unit, neighbour_mean @ unit)


def min_max(scores: Tensor) -> Tensor:
    """Rescaled to [0, 1], or all zero if they are equal."""
    low, high = scores.aminmax()
    return (scores - low) / (high - low) if high > low else torch.zeros_like(scores)
