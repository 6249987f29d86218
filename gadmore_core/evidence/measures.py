"""One number for each node, and how surprising it is among the node's peers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.sharing import distinct
from gadmore_core.evidence._inputs import INPUTS
from gadmore_core.evidence._rarity import tempered
from gadmore_core.evidence._signals import compressed, median_and_spread
from gadmore_core.evidence._table import Signal
from gadmore_core.features import Peers


@dataclass(kw_only=True)
class Measure:
    """The definition of one signal, with its value for each node."""

    name: str
    weighed_as: str = ""  # the combiner's input, if it is not the name
    value: Array  # [num_nodes], in the user's units; NaN where it does not apply
    # For a node and the typical value among its peers: what the node did, as a clause without a
    # subject, and that typical value in words if the clause should be compared with it.
    describe: Callable[[int, float], tuple[str, str | None]]
    events: Callable[[int], Array]  # for a node, the positions of the events that were measured
    # [num_nodes], mostly on a logarithmic scale; higher is more suspicious, NaN does not apply.
    statistic: Array
    min_spread: float = 0.4  # of the statistic, which in many graphs is zero for most nodes
    partner: Array | None = None  # [num_nodes], a node that shares in this evidence, or -1

    def __post_init__(self) -> None:
        # Rounded, so that the order in which a node's events were added up leaves no trace.
        self.statistic = self.statistic.astype(np.float32, copy=False)

    def surprise(self, statistic: Array) -> Array:
        """The surprise of each of these nodes among them all. NaN is typical."""
        is_known = ~np.isnan(statistic)
        surprise, known = np.zeros(len(statistic), np.float32), statistic[is_known]
        if len(known):
            centre, spread = median_and_spread(known)
            z = (known - np.float32(centre)) / np.float32(max(spread, self.min_spread))
            surprise[is_known] = tempered(compressed(z))
        return surprise


class Judged(NamedTuple):
    """A measure, with each node's surprise among its peers."""

    measure: Measure
    surprise: Array  # [num_nodes]


def judged(measure: Measure, peers: Peers) -> Judged:
    """The measure with its surprises, which are found within each group of `peers`."""
    return Judged(measure, peers.each(measure.surprise, measure.statistic, np.float32))


def as_signal(found: Judged, peers: Peers, positions: Array | None = None) -> Signal:
    """`positions` are those of the measured events among all, if only some were measured."""
    # The signal outlives the measure, whose statistic would take a third of its memory.
    measure, surprise = found
    describe, rows, typical = measure.describe, measure.events, peers.typical(measure.value)

    def phrase(node: int) -> str | None:
        if surprise[node] <= 0:
            return None
        facts, usual = describe(node, typical(node))
        return f"{facts}, {peers.compared(node, usual)}" if usual else facts

    def events(node: int) -> Array:
        own = distinct(rows(node).copy())  # The rows may be a view of the history, in time order.
        return own if positions is None else positions[own]

    return Signal(
        name=measure.name,
        weighed_as=measure.weighed_as or measure.name,
        kind=INPUTS[measure.weighed_as or measure.name],
        surprise=surprise,
        value=measure.value,
        phrases=lambda nodes: list(map(phrase, nodes)),
        events=events,
        partner=measure.partner,
    )


def taper(value: Array, full: float, none: float) -> Array:
    """1 up to `full`, 0 from `none` on, and a straight line between, so that there is no cliff."""
    return np.clip((none - value) / (none - full), 0, 1)
