"""What a picture's boxes stand for, and the events that tie them together.

A party is a node, by its position, or something else with a higher number.
"""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import NOBODY
from data_contracts.sharing import num_sharers
from gadmore_core.evidence.analysed_graph import AnalysedGraph

Sort: TypeAlias = Literal["node", "unknown", "value"]


class Ties(NamedTuple):
    """Each array has an entry for each tie."""

    source: Array
    target: Array
    event: Array


class Parties:
    """The nodes, and after them one party for all the ends that the export does not know."""

    def __init__(self, analysed: AnalysedGraph) -> None:
        self._analysed, self._graph = analysed, analysed.graph

    def ties(self, events: Array) -> Ties:
        """What these events tie together. An event from a node to itself ties nothing."""
        ends = self._graph.event_ends[:, events]
        source, target = np.where(ends == NOBODY, self._graph.num_nodes, ends)
        apart = source != target
        return Ties(source[apart], target[apart], events[apart])

    def events_of(self, party: int) -> Array:
        """The events that a party takes part in."""
        return self._analysed.events_of([party] if party < self._graph.num_nodes else [])

    def sort(self, party: int) -> Sort:
        """What a party is."""
        return "node" if party < self._graph.num_nodes else "unknown"

    def name(self, party: int) -> str:
        """A party's id, or its value."""
        return str(self._graph.node_ids[party]) if party < self._graph.num_nodes else "unknown"


class SharedValues(Parties):
    """In a table of entities, a row ties its entity to each value that another one has too."""

    def __init__(self, analysed: AnalysedGraph) -> None:
        super().__init__(analysed)
        self._columns = self._graph.records.identifiers
        self._codes = [column.codes() for column in self._columns]
        self._sharers = [num_sharers(self._graph.event_ends[0], own) for own in self._codes]
        self._firsts = np.cumsum([self._graph.num_nodes, *map(len, self._sharers)])

    def ties(self, events: Array) -> Ties:
        found = []
        for codes, sharers, first in zip(self._codes, self._sharers, self._firsts, strict=False):
            filled = events[codes[events] >= 0]
            shared = filled[sharers[codes[filled]] > 1]
            found.append((self._graph.event_ends[0, shared], first + codes[shared], shared))
        return Ties(*map(np.concatenate, zip(*found, strict=True)))

    def events_of(self, party: int) -> Array:
        if self.sort(party) == "node":
            return super().events_of(party)
        column, code = self._place(party)
        return np.flatnonzero(self._codes[column] == code)

    def sort(self, party: int) -> Sort:
        return "node" if party < self._graph.num_nodes else "value"

    def name(self, party: int) -> str:
        if self.sort(party) == "node":
            return super().name(party)
        column, code = self._place(party)
        return spelling.cell(self._columns[column], code)

    def sharing(self, party: int) -> tuple[str, int]:
        """A value's column, and how many entities have it."""
        column, code = self._place(party)
        return self._columns[column].name, int(self._sharers[column][code])

    def _place(self, party: int) -> tuple[int, int]:
        column = min(int(self._firsts.searchsorted(party, "right")), len(self._columns)) - 1
        return column, party - self._firsts[column]
