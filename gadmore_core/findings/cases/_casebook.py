"""The facts about a graph that every case draws on, and that no verdict changes."""

from functools import cached_property

import numpy as np
from scipy import sparse

from data_contracts import spelling
from data_contracts.currencies import comparable_amounts
from data_contracts.graph import Array
from data_contracts.records import NOBODY, ROLE_COLUMN, Outcome
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.evidence.behaviour import Wording
from gadmore_core.findings.cases._left_out import LeftOut
from gadmore_core.findings.cases._ties import Parties, SharedValues

_TIMES_SAMPLED = 100_000
_STRAY = 0.001  # This share of the times at either end may be mistakes, such as the year 2205.


class Casebook:
    """Looks things up in one graph.

    Args:
        analysed: The graph.
        left_out: The columns of its tables that scoring has no use for, such as names and memos.
    """

    def __init__(self, analysed: AnalysedGraph, left_out: LeftOut | None = None) -> None:
        self.analysed, self.left_out = analysed, left_out or LeftOut()
        self.graph, self.records = analysed.graph, analysed.graph.records
        self.wording = Wording(self.records)
        self.has_direction = self.records.directed and not self.records.identifiers

    def names(self, nodes: Array | list[int]) -> list[str]:
        """The ids of these nodes as text."""
        ids = self.graph.node_ids.take(np.maximum(nodes, 0)).tolist()
        return [
            "unknown" if node == NOBODY else str(own) for node, own in zip(nodes, ids, strict=True)
        ]

    @cached_property
    def role_titles(self) -> list[str]:
        """By each role's number."""
        noun = self.records.node_noun
        titles = {"node": f"other {noun}", "unlisted node": f"unlisted {noun}"}
        return [titles.get(name, name) for name in self.analysed.roles[1]]

    def role(self, node: int) -> str | None:
        """None if all nodes have the same role."""
        role, names = self.analysed.roles
        return self.role_titles[role[node]] if len(names) > 1 else None

    def attributes(self, node: int) -> list[tuple[str, str]]:
        """The name and the text of each of a node's cells. A sparse matrix's zeros are left out."""
        columns = (self.records.peer_group, *self.records.node_columns)
        cells = self.left_out.of_node(node) + [
            (column.name, spelling.cell(column, column.values[node]))
            for column in columns
            if column and column.name != ROLE_COLUMN and not np.isnan(column.values[node])
        ]
        row = self.graph.x[[node]]
        is_sparse = isinstance(row, sparse.csr_array)
        features = zip(*sparse.find(row)[1:], strict=True) if is_sparse else enumerate(row[0])
        return cells + [(f"feature {at}", spelling.rounded(value)) for at, value in features]

    def completed(self, events: Array) -> Array:
        """Those of these events that went through."""
        outcomes = self.records.outcomes
        return events if outcomes is None else events[outcomes[events] == Outcome.COMPLETED]

    def summary(self, events: Array) -> str:
        """As in `5,892.15 in 16 payments`."""
        count = self.wording.count(len(events))
        has_total = self.records.amount and len(events)
        return f"{self.wording.total(events)} in {count}" if has_total else count

    def sides(self, members: Array, events: Array) -> dict[str, Array]:
        """The events that the members received, sent and had with one another, by those words."""
        sends, receives = self.among(members, self.graph.event_ends[:, events])
        masks = {"between members": sends & receives} if len(members) > 1 else {}
        if self.has_direction:
            masks |= {"received": receives & ~sends, "sent": sends & ~receives}
        return {side: events[mask] for side, mask in masks.items()}

    def among(self, members: Array, nodes: Array) -> Array:
        """Which of `nodes` are members."""
        return nodes == members[0] if len(members) == 1 else np.isin(nodes, members)

    def sizes(self, events: Array) -> Array:
        """Amounts that can be compared across currencies, or ones if there are no amounts."""
        return np.nan_to_num(self._amounts[events]) if self.records.amount else np.ones(len(events))

    @cached_property
    def _amounts(self) -> Array:
        return comparable_amounts(self.records)

    @cached_property
    def span(self) -> tuple[float, float] | None:
        """The time that the export covers, leaving aside stray dates."""
        if self.records.time is None:
            return None
        times = self.records.time.values
        sample = times[:: 1 + len(times) // _TIMES_SAMPLED]
        if np.isnan(sample).all():
            return None
        start, end = np.nanquantile(sample, (_STRAY, 1 - _STRAY))
        near = times[(times >= 2 * start - end) & (times <= 2 * end - start)]
        return (float(near.min()), float(near.max())) if end > start else None

    @cached_property
    def parties(self) -> Parties:
        """What the events join, for a picture."""
        return (SharedValues if self.records.identifiers else Parties)(self.analysed)
