"""How far the alarms that reviewers have cleared excuse those with the same evidence.

This is kept apart from the resemblance to confirmed anomalies. So confirming an anomaly of another
sort cannot raise the like of a cleared alarm again.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.learning._examples import Examples, evenly
from gadmore_core.learning._features import Features
from gadmore_core.learning._ranks import surprises_of
from gadmore_core.numerics.parallel import over_blocks

_ALARM = 0.3  # of the flag margin; below this, there is nothing to excuse
_MAX_ALARMS = 500
_NOTABLE = 1.0  # Only the part of a surprise beyond this is compared.
_REACH = 0.9  # the distance, relative to the evidence itself, at which two are no longer alike
_DOUBT = 0.8  # One cleared twin excuses about half of a node's evidence, and two nearly all.
_OTHER_ROLE = 0.3
_CONFIRMED_WORTH = 2  # cleared alarms


class Excuses(NamedTuple):
    """The reviewed alarms, without their ids."""

    signals: Array  # the keys of the features that are compared
    evidence: Array  # [alarms, signals]
    roles: Array  # [alarms], by key
    is_cleared: Array  # [alarms]

    def __call__(self, features: Features, above: Array) -> Array:
        """The share of each node's score that is excused, given the scores in flag margins."""
        nodes, excused = np.flatnonzero(above > _ALARM), np.zeros(len(above), np.float32)
        size = np.square(self.evidence).sum(axis=1) + np.float32(1e-6)

        def of_block(some: slice) -> Array:
            own, roles = _evidence(features, self.signals, nodes[some]), features.role[nodes[some]]
            # The squared distance between two, as a share of their mean squared length.
            apart = 2 - 4 * own @ self.evidence.T / (np.square(own).sum(axis=1)[:, None] + size)
            alike = np.square(np.maximum(1 - apart / _REACH**2, 0))
            alike[features.role_keys[roles, None] != self.roles] *= _OTHER_ROLE
            cleared, confirmed = alike @ self.is_cleared, alike @ ~self.is_cleared
            share = cleared / (cleared + _CONFIRMED_WORTH * confirmed + 1e-9)
            return share * cleared**2 / (cleared**2 + _DOUBT)

        blocks = over_blocks(of_block, len(nodes), len(self.evidence), min_rows=256)
        excused[nodes] = np.hstack([excused[:0], *blocks])
        return excused


def fit_excuses(graphs: Sequence[Examples]) -> Excuses | None:
    """None if no alarm was cleared."""
    first, found = graphs[0], []
    is_signal = [feature.is_signal for feature in first.described]
    signals = first.features.keys[first.places[is_signal]]
    for graph in graphs:
        alarms = np.flatnonzero(graph.above[graph.known.nodes] > _ALARM)
        nodes, labels, *_ = graph.known.take(evenly(alarms, _MAX_ALARMS // len(graphs) + 1))
        roles = graph.features.role_keys[graph.features.role[nodes]]
        found.append((_evidence(graph.features, signals, nodes), roles, ~labels))
    excuses = Excuses(signals, *map(np.concatenate, zip(*found, strict=True)))
    return excuses if excuses.is_cleared.any() and len(signals) else None


def _evidence(features: Features, signals: Array, nodes: Array) -> Array:
    """`[nodes, signals]`. A signal that the graph lacks is not notable."""
    _, wanted, places = np.intersect1d(signals, features.keys, return_indices=True)
    evidence = np.zeros((len(nodes), len(signals)), np.float32)
    evidence[:, wanted] = surprises_of(features.table[np.ix_(places, nodes)].T) - _NOTABLE
    return np.maximum(evidence, 0)
