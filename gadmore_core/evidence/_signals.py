"""The signals of links and attributes, and their calibration within a graph."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import MIN_PEERS
from gadmore_core.evidence._vectors import of_log_size
from gadmore_core.features import Peers
from gadmore_core.numerics.column_statistics import values_at_quantiles

_SHARES = np.array([0.1, 0.25, 0.5, 0.75, 0.9])
_MIN_PEER_SPREAD = 1.0  # of the whole graph's: peers excuse a difference, and never magnify it


@dataclass(frozen=True)
class SignalDefinition:
    """What is fixed about a signal of links or attributes, whatever the graph."""

    kind: str
    # In the signal's own units. It keeps round-off in a constant signal from looking like outliers.
    min_spread: float = 0.03
    # From the scale on which the signal is calibrated to the units that a user would expect.
    in_units: Callable[[Array], Array] = np.asarray
    # The least spread in a graph with events. An export's few categories and links take few values,
    # so most of its nodes tie, and one more link or a slightly high cell would look extreme.
    min_spread_in_exports: float = 0.0


# Higher is more suspicious in each. The order is part of the model format.
SIGNALS = {
    "reconstruction_error": SignalDefinition("reconstruction", in_units=of_log_size),
    "unlike_neighbours": SignalDefinition("neighbours", in_units=np.negative),
    "unlike_in_detail": SignalDefinition("neighbours", in_units=np.negative),
    "unlike_second_neighbours": SignalDefinition("neighbours", in_units=np.negative),
    "unlike_any_neighbour": SignalDefinition("neighbours", in_units=np.negative),
    "magnitude": SignalDefinition("attributes", in_units=of_log_size),
    "distance_from_centre": SignalDefinition("attributes", in_units=of_log_size),
    "rare_values": SignalDefinition("attributes", in_units=of_log_size),
    "extreme_value": SignalDefinition("attributes", 0.03, np.expm1, 0.35),
    "tight_ring": SignalDefinition("groups", 0.5, lambda logs: np.exp(logs) - 0.03),
    "loose_ring": SignalDefinition("groups", 0.5, lambda logs: np.exp(logs) - 0.3),
    "block": SignalDefinition("groups", 0.25, np.expm1),
    "degree": SignalDefinition("connectivity", 0.03, np.expm1, 0.4),
    "degree_among_neighbours": SignalDefinition("connectivity", 0.03, np.exp, 0.6),
    "scattered_ring": SignalDefinition("groups", 0.2, lambda logs: np.exp(logs) - 0.15),
    "near_copies": SignalDefinition("lockstep", 0.25, np.expm1),
    "like_second_neighbours": SignalDefinition("lockstep", 0.25, lambda logs: 1.05 - np.exp(-logs)),
}


def centre_and_spread(name: str, values: Array) -> tuple[float, float]:
    """The median, and a standard deviation estimated from the middle 50% and 80%."""
    defined = values[~np.isnan(values)]
    if len(defined) == 0:
        return 0, SIGNALS[name].min_spread
    centre, spread = median_and_spread(defined)
    return centre, max(spread, SIGNALS[name].min_spread)


def calibrated(name: str, values: Array) -> Array:
    """Robust z-scores, compressed beyond 2. A node where the signal is undefined is typical."""
    centre, spread = centre_and_spread(name, values)
    z = np.nan_to_num((values - centre) / spread)
    return compressed(z)


def value_in_units(name: str, values: Array) -> Array:
    """A signal's values, before calibration, in the units that docs/gadmore-plus.md gives."""
    return SIGNALS[name].in_units(values).round(6).astype(np.float32)


def among_peers(signals: Array, peers: Peers) -> Array:
    """Calibrated signals `[nodes, signals]`, calibrated again within each group of peers.

    NaN marks a signal that a node lacks. It stays, and takes no part in the calibration.
    """
    signals = signals.copy() if peers else signals
    for group in peers:
        z = uncompressed(signals[group])
        centre, spread = median_and_spread(z)
        for index in np.flatnonzero(np.isnan(z).any(axis=0)):
            known = z[~np.isnan(z[:, index]), index]
            enough = len(known) >= MIN_PEERS
            centre[index], spread[index] = median_and_spread(known) if enough else (0, 1)
        signals[group] = compressed((z - centre) / np.maximum(spread, _MIN_PEER_SPREAD))
    return signals


def median_and_spread(values: Array) -> tuple[Any, Any]:
    """Of a vector or of each column. The spread is a robust standard deviation."""
    p10, p25, median, p75, p90 = values_at_quantiles(values, _SHARES)
    return median, ((p90 - p10) / 2.56 + (p75 - p25) / 1.35) / 2


def compressed(z: Array) -> Array:
    """Z-scores that grow only logarithmically beyond 2."""
    # This is 2 arcsinh(z / 2), whose own function is ten times slower without AVX-512.
    half = np.minimum(np.abs(z) / 2, 1e18).astype(np.float32)
    return np.copysign(2 * np.log(half + np.sqrt(half * half + 1)), z).astype(np.float32)


def uncompressed(signals: Array) -> Array:
    """The z-scores behind calibrated signals."""
    return np.exp(signals / 2) - np.exp(signals / -2)
