"""Every signal, and its calibration within a graph."""

from dataclasses import dataclass

import numpy as np

from data_contracts.graph import Array


@dataclass(frozen=True)
class Signal:
    kind: str
    # In the signal's own units. It keeps round-off in a constant signal from looking like outliers.
    min_spread: float = 0.03


# Higher is more suspicious in each. The order is part of the model format.
SIGNALS = {
    "reconstruction_error": Signal("reconstruction"),
    "unlike_neighbours": Signal("neighbours"),
    "unlike_in_detail": Signal("neighbours"),
    "unlike_second_neighbours": Signal("neighbours"),
    "unlike_any_neighbour": Signal("neighbours"),
    "magnitude": Signal("attributes"),
    "distance_from_centre": Signal("attributes"),
    "rare_values": Signal("attributes"),
    "extreme_value": Signal("attributes"),
    "tight_ring": Signal("groups", min_spread=0.5),
    "loose_ring": Signal("groups", min_spread=0.5),
    "block": Signal("groups", min_spread=0.25),
    "degree": Signal("connectivity"),
    "degree_among_neighbours": Signal("connectivity"),
}
KINDS = tuple(dict.fromkeys(signal.kind for signal in SIGNALS.values()))


def centre_and_spread(name: str, values: Array) -> tuple[float, float]:
    """The median, and a standard deviation estimated from the middle 50% and 80%."""
    defined = values[~np.isnan(values)]
    if len(defined) == 0:
        return 0, SIGNALS[name].min_spread
    p10, p25, median, p75, p90 = np.quantile(defined, [0.1, 0.25, 0.5, 0.75, 0.9])
    return median, max(((p90 - p10) / 2.56 + (p75 - p25) / 1.35) / 2, SIGNALS[name].min_spread)


def calibrated(name: str, values: Array) -> Array:
    """Robust z-scores, compressed beyond 2. A node where the signal is undefined is typical."""
    centre, spread = centre_and_spread(name, values)
    z = np.nan_to_num((values - centre) / spread)
    return (2 * np.arcsinh(z / 2)).astype(np.float32)
