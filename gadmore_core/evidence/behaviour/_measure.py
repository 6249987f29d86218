"""One number for each node, and how much it counts when it is far out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.numerics.column_statistics import values_at_quantiles

_FREE_EXCESS = 2.0  # the tail of an ordinary measure reaches this far beyond its anchor
_KNEE = 4.0
_MIN_COMMON_NODES = 20


@dataclass(kw_only=True)
class Measure:
    """The definition of one signal of behaviour, with its value for each node."""

    name: str
    kind: str
    value: Array  # [num_nodes], in the user's units; NaN where it does not apply
    # For a node and the typical value among its peers, a phrase and how that value is spelled.
    describe: Callable[[int, float], tuple[str, str | None]]
    events: Callable[[int], Array]  # for a node, the positions of the events that were measured
    statistic: Array  # [num_nodes], on a logarithmic scale; higher is more suspicious
    # A value that this share of the nodes reach is common. It marks a role, such as merchant or
    # employer, and is no anomaly.
    common_share: float
    weight: float = 1.0
    min_scale: float = 0.25

    def __post_init__(self) -> None:
        # Rounded, so that the order in which a node's edges were added up leaves no trace.
        self.statistic = self.statistic.astype(np.float32)

    def surprise(self, statistic: Array) -> Array:
        """The surprise of each of these nodes among them all, in the log odds of a score.

        An exponential tail is fitted below the edge of the common share, and extended beyond it.
        A value counts for how far it is past where that tail would have ended.
        """
        known = statistic[~np.isnan(statistic)]
        if len(known) == 0:
            return np.zeros(len(statistic))
        upper = max(self.common_share, min(_MIN_COMMON_NODES / len(known), 0.1))
        lower = min(10 * upper, 0.5)
        start, anchor = values_at_quantiles(known, np.array([1 - lower, 1 - upper]))
        scale = max((anchor - start) / np.log(lower / upper), self.min_scale)
        # The edge of a larger share is nearer the middle, so more of its tail is ordinary.
        free = _FREE_EXCESS + np.log(upper / 0.01) / 2
        surprise, far = np.zeros(len(statistic)), np.flatnonzero(statistic > anchor)
        excess = np.maximum((statistic[far] - anchor) / scale - free, 0)
        surprise[far] = self.weight * _KNEE * np.log1p(2 * excess / _KNEE)
        return surprise


class Judged(NamedTuple):
    """A measure, with each node's surprise among its peers."""

    measure: Measure
    surprise: Array  # [num_nodes]
    measured_at: Array | None = None  # [num_nodes], the wallet that each value came from, if any
