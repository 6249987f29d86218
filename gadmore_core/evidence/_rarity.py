"""Being far from the median means little in a graph where many nodes are as far."""

import numpy as np
from scipy import special

from data_contracts.graph import Array
from gadmore_core.numerics.compiled import compiled

# Rarity is worked out for z-scores this far apart, and interpolated between them.
_STEP, _NUM_STEPS = 0.05, 400
_NEARLY = 5  # A z-score so many steps below a node's own counts as reaching it.
_LEAST_RARITY = 0.5  # keeps the order among nodes that are only just above the median
_LOWEST = -3.0


def tempered(z: Array) -> Array:
    """The geometric mean of each z-score and of the one that is as rare in a normal distribution.

    So a pattern counts for less the more nodes show it, but never for nothing. NaN stays.
    """
    z = np.ascontiguousarray(z)
    counts = _histogram(z)
    reaching = counts[::-1].cumsum()[::-1]
    share = (reaching[1:] + 0.5) / (reaching[0] + 1)
    return _blended(z, np.maximum(-special.ndtri(share), 0) + _LEAST_RARITY)


@compiled()
def _histogram(z: Array) -> Array:
    """The first count is of those that reach no step."""
    counts = np.zeros(_NUM_STEPS + 1, np.int64)
    for value in z:
        if not np.isnan(value):
            counts[int(min(max(value / _STEP + _NEARLY + 1.5, 0), _NUM_STEPS))] += 1
    return counts


@compiled()
def _blended(z: Array, rarity: Array) -> Array:
    blended = np.empty(len(z), np.float32)
    for node, value in enumerate(z):
        if value > 0:
            position = min(value / _STEP, _NUM_STEPS - 2)
            below = int(position)
            own = rarity[below] + (rarity[below + 1] - rarity[below]) * (position - below)
            blended[node] = np.sqrt(value * own)
        else:
            blended[node] = _LOWEST if value < _LOWEST else value
    return blended
