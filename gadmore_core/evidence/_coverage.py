"""Keeps a row in the node table from counting for or against a node by itself."""

from collections.abc import Mapping

import numpy as np
from scipy import special

from data_contracts.graph import Array
from gadmore_core.evidence._signals import SIGNALS, compressed, median_and_spread, uncompressed

_SUSPICIOUS = 3.0  # a score, in log odds against a typical node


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


def level_contributions(contributions: Mapping[str, Array], inputs: Mapping[str, Array]) -> None:
    """Make each signal that only some nodes have add nothing to them on average, in place.

    A high signal adds more to a score than a low one takes away. Without this step, even a table
    of noise would lift the nodes that it lists above the rest. An input is NaN for those.
    """
    partial = [name for name in SIGNALS if name in inputs and np.isnan(inputs[name]).any()]
    if not partial:
        return
    # In a node that other evidence already condemns, a signal weighs differently. It is the
    # ordinary nodes that must not be lifted, so they set the level.
    other = sum(added for name, added in contributions.items() if name not in partial)
    is_ordinary = special.expit(_SUSPICIOUS - other) + 1e-9
    for name in partial:
        if (measured := ~np.isnan(inputs[name])).any():
            added = contributions[name]
            added[measured] -= np.average(added[measured], weights=is_ordinary[measured])
