"""The few normal nodes that a few-shot method is given."""

import numpy as np

from data_contracts.graph import Array

_SHOTS = 10


def draw_shots(labels: Array, seed: int) -> Array:
    """Positions in `labels` of ten normal nodes, or of half of them if there are under twenty.

    Every method gets the same ones, so that all can be compared on the remaining nodes.

    Args:
        labels: True for an anomaly.
        seed: The seed of the draw.
    """
    normal = np.flatnonzero(~labels)
    return np.random.default_rng(seed).choice(normal, min(_SHOTS, len(normal) // 2), replace=False)
