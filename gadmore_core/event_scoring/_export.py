"""One scored graph, as the signals of its events need it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from data_contracts.graph import Array, Graph
from data_contracts.records import NOBODY, Records
from gadmore_core.evidence.behaviour import Side, Wording
from gadmore_core.learning import levels

TYPICAL = levels(np.zeros(1))[0]


@dataclass(frozen=True)
class Export:
    """Turns the places of a node's history into the graph's events, and events into words."""

    graph: Graph
    roles: Array  # [num_nodes]

    @property
    def records(self) -> Records:
        return self.graph.records

    @property
    def num_events(self) -> int:
        return self.graph.event_ends.shape[1]

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.records)

    @cached_property
    def _completed(self) -> Array | None:
        """The histories number only the completed events. These are their positions among all."""
        return None if self.records.outcomes is None else np.flatnonzero(self.records.completed())

    def positions(self, side: Side, places: Array | slice = slice(None)) -> Array:
        """Which events lie at these places of a side."""
        return side.edge[places] if self._completed is None else self._completed[side.edge[places]]

    def by_end(self, side: Side, own: Array) -> Iterator[tuple[int, Array]]:
        """A side's steps in the order of the events, with the end that they are of.

        End 0 is the source and 1 the target. A side without a direction has both.
        """
        positions = self.positions(side)
        for end in (0, 1):
            if self.records.directed and end != (side.verb == "received"):
                continue
            kept = (
                ...
                if self.records.directed
                else self.graph.event_ends[end, positions] != side.other
            )
            steps = np.full(self.num_events, TYPICAL)
            steps[positions[kept]] = own[kept]
            yield end, steps

    def name(self, node: int) -> str:
        """A node's id for a sentence."""
        return "an unknown party" if node == NOBODY else repr(str(self.graph.node_ids[node]))

    def ends(self, event: int, first: int = 0) -> tuple[int, int]:
        """The node at the end `first`, and then the other."""
        return int(self.graph.event_ends[first, event]), int(
            self.graph.event_ends[1 - first, event]
        )
