"""The few normal nodes that a few-shot method is given."""

import numpy as np

from data_contracts.graph import Array

_SHOTS = 10


def draw_shots(labels: Array, seed: int) -> Array:
    """The same for every method, so that all can be compared on the remaining nodes."""
    return np.random.default_rng(seed).choice(np.flatnonzero(~labels), _SHOTS, replace=False)
