"""The evidence table: one row for each node, and one column for each signal.

Scoring reads the signals' surprises, learning reads those and their values, and a reason is the
phrase of the signal that added most. So the three cannot disagree about what was seen.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from data_contracts.graph import Array

if TYPE_CHECKING:
    from gadmore_core.evidence.behaviour import Events


@dataclass(frozen=True, kw_only=True)
class Signal:
    """One thing that is measured of every node. Each array is `[num_nodes]`."""

    name: str
    kind: str
    weighed_as: str  # the input of the combiner that it is, alone or with others
    # How unusual the value is in this graph. Higher is more suspicious, and a typical node has 0.
    # It is NaN for a signal of attributes where the node table leaves the node out.
    surprise: Array
    # In the user's units, or NaN where it does not apply. None if it was not asked for.
    value: Array | None
    # The facts about some nodes in words, or None for a node of which there is nothing to tell.
    phrases: Callable[[Array], Sequence[str | None]]
    # For a node, the positions of the events that its value was measured on.
    events: Callable[[int], Array]
    # For each node, another that shares in this evidence, or -1. Rings are made of these.
    partner: Array | None = None


@dataclass(frozen=True, kw_only=True)
class EvidenceTable:
    """Every signal of one graph, with the few other facts that weighing and learning need."""

    signals: dict[str, Signal]  # by name
    # A few statistics of the whole graph, such as its homophily. They set the signals' weights.
    traits: Array
    behaviour: Sequence[str]  # the names of the signals that were measured on events
    triangles: Array  # [num_nodes]
    # Each node's completed events, which behaviour is measured on.
    histories: "Events | None" = None
    # By kind and node, the phrases that a reason has needed so far.
    said: dict[str, dict[int, str | None]] = field(default_factory=dict)

    def of_kind(self, kind: str) -> list[Signal]:
        return [signal for signal in self.signals.values() if signal.kind == kind]

    def inputs(self) -> dict[str, Array]:
        """What the combiner weighs: of the signals that share an input, the most surprising."""
        inputs: dict[str, Array] = {}
        for signal in self.signals.values():
            rival = inputs.get(signal.weighed_as)
            own = signal.surprise
            inputs[signal.weighed_as] = own if rival is None else np.maximum(rival, own)
        return inputs
