"""Keeps a row in the node table from counting for or against a node by itself."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._signals import SIGNALS, compressed, median_and_spread, uncompressed


def with_table_signals(signals: Array, of_table: Array) -> Array:
    """Merge the signals `[nodes, signals]` of a graph's own features with its partial table's.

    A node gets the higher of the two. That gives listed nodes two chances to stand out, so their
    results are brought back to the median and spread that they had without the table. Neighbours
    are compared on the graph's own features alone, since those cover all of them.
    """
    merged = signals.copy()
    for index, signal in enumerate(SIGNALS.values()):
        nodes = np.flatnonzero(~np.isnan(of_table[:, index]))
        if not (signal.kind in ("reconstruction", "attributes") and of_table[nodes, index].any()):
            continue
        if not signals[:, index].any():  # words, for example, never have an extreme value
            merged[:, index] = of_table[:, index]
        else:
            own = uncompressed(signals[nodes, index])
            higher = np.maximum(own, uncompressed(of_table[nodes, index]))
            (centre, spread), (wanted_centre, wanted_spread) = map(median_and_spread, (higher, own))
            scale = wanted_spread / spread if min(spread, wanted_spread) > 0 else 1
            merged[nodes, index] = compressed((higher - centre) * scale + wanted_centre)
    return merged


def level_contribution(contribution: Array, surprise: Array) -> None:
    """Make a signal that only some nodes have add nothing to their scores on average, in place.

    A high signal adds more to a score than a low one takes away. Without this step, even a table
    of noise would lift the nodes that it lists above the rest. `surprise` is NaN for those.
    """
    measured = ~np.isnan(surprise)
    if measured.any() and not measured.all():
        contribution[measured] -= contribution[measured].mean(dtype=np.float64)
