"""A graph's edges as each node's own history: what it sent, and what it received."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import DAY, NOBODY, Records
from gadmore_core.evidence.behaviour._measure import Judged, Measure
from gadmore_core.evidence.behaviour._routine import routine_edges
from gadmore_core.features import Peers
from gadmore_core.numerics.parallel import both

Speller = Callable[[float, int], str]  # writes an amount of a node's for a reason

_MINUTE, _HOUR = 60, 3600
_DURATIONS = {
    1: "a second",
    10: "10 seconds",
    _MINUTE: "a minute",
    10 * _MINUTE: "10 minutes",
    _HOUR: "an hour",
    6 * _HOUR: "6 hours",
    DAY: "a day",
    3 * DAY: "3 days",
    7 * DAY: "a week",
    14 * DAY: "2 weeks",
    30 * DAY: "30 days",
    90 * DAY: "90 days",
    365 * DAY: "a year",
}
_WINDOW_SHARES = (0.001, 0.01, 0.04, 0.15)  # of the time that the edges span


@dataclass(frozen=True)
class Window:
    """A length of time in which events are counted together, and its name in a reason."""

    length: float
    name: str


@dataclass(frozen=True)
class Side:
    """Edges grouped by the node at one end, each node's in order of time, undated ones last."""

    verb: str  # sent, received or, without direction, exchanged
    partner: str  # what the nodes at the other end are called
    starts: Array  # [num_nodes + 1]
    edge: Array  # [events], the event's position in the records
    other: Array  # [events], or NOBODY
    time: Array  # [events], or empty if the edges have no times

    @cached_property
    def count(self) -> Array:
        return np.diff(self.starts)

    def events_of(self, node: int) -> Array:
        return self.edge[self.starts[node] : self.starts[node + 1]]

    def where_active(self, per_node: Array) -> Array:
        """Counts become float32, since dozens of these are kept."""
        per_node = per_node.astype(np.float32) if per_node.dtype.kind == "i" else per_node
        return np.where(self.count > 0, per_node, np.nan)

    def sum(self, per_event: Array) -> Array:
        return self.reduce(np.add, per_event)

    def reduce(self, operation: np.ufunc, per_event: Array) -> Array:
        """Over each node's events. A node without any gets zero."""
        results, active = np.zeros(len(self.count)), self.count > 0
        results[active] = operation.reduceat(per_event, self.starts[:-1][active], dtype=np.float64)
        return results


class Events:
    """Self-loops move nothing between nodes, and are left out.

    An event whose other party is unknown is in the history of the known one alone.
    """

    def __init__(self, records: Records, num_nodes: int) -> None:
        assert records.ends is not None
        self.records, self.num_nodes = records, num_nodes
        self.source, self.target = records.ends
        self.are_dated = records.time is not None and records.time.kind == "date"
        self.amount: Array | None = None  # [num_edges], zero if unknown
        self.time: Array | None = None  # [num_edges], infinite if unknown
        if records.amount:
            self.amount = np.nan_to_num(records.amount.values.astype(np.float64, copy=False))
        if records.time:
            self.time = np.nan_to_num(records.time.values.astype(np.float64), nan=np.inf)
        edges = np.flatnonzero(self.source != self.target).astype(np.int32)
        if self.time is not None:
            edges = edges[self.time[edges].argsort(kind="stable")]
        source, target = (end.astype(np.int32)[edges] for end in records.ends)
        if records.directed:
            self.sides: tuple[Side, ...] = both(
                lambda: self._side("sent", records.end_nouns[1], source, target, edges),
                lambda: self._side("received", records.end_nouns[0], target, source, edges),
            )
        else:
            ends = np.column_stack([source, target])
            either = self._side(
                "exchanged", "neighbour", ends.ravel(), ends[:, ::-1].ravel(), edges.repeat(2)
            )
            self.sides = (either,)

    def _side(self, verb: str, partner: str, node: Array, other: Array, edges: Array) -> Side:
        order = np.left_shift(node, 32, dtype=np.int64)  # with the position, for a stable sort
        order |= np.arange(len(node), dtype=np.int32)
        order.sort()
        starts = order.searchsorted(np.arange(self.num_nodes + 1) << 32)
        order, starts = order[starts[0] :], starts - starts[0]  # NOBODY sorts first
        order &= 0xFFFFFFFF
        edge = edges.take(order)
        time = np.empty(0) if self.time is None else self.time[edge]
        return Side(verb, partner, starts, edge, other.take(order), time)

    def speller(self) -> Speller:
        """It does not hold on to the events, since the reasons that use it outlive them."""
        return lambda amount, _: spelling.number(amount)

    def owners(self, nodes: Array) -> Array:
        """The graph's nodes for these nodes of the events."""
        return nodes

    def judged(self, measure: Measure, peers: Peers) -> Judged:
        """A measure of these events, with its surprise for each node of the graph."""
        return Judged(measure, peers.each(measure.surprise, measure.statistic))

    @cached_property
    def routine(self) -> Array:
        """`[num_edges]`, true for regular transfers, which are innocent however large."""
        if self.amount is None or self.time is None or not self.are_dated:
            return np.zeros(len(self.source), dtype=bool)
        # A salary from an unknown employer is only in the history of what was received.
        sides = self.sides if self.source.min(initial=0) == NOBODY else self.sides[:1]
        found = [routine_edges(s.starts, s.edge, s.other, self.time, self.amount) for s in sides]
        return np.any(found, axis=0)

    @cached_property
    def flowing(self) -> Array | None:
        """`[num_edges]`, the amounts that a node could pass on, if there are any."""
        if self.amount is None or not (self.records.directed and self.records.amount_flows):
            return None
        amount = self.amount * ~self.routine * (self.source != self.target)
        return amount if amount.any() else None

    @cached_property
    def span(self) -> float:
        """The time that the edges cover, leaving aside stray dates such as 1970-01-01."""
        known = np.empty(0) if self.time is None else self.time[np.isfinite(self.time)]
        return float(np.ptp(np.quantile(known, [0.01, 0.99]))) if len(known) else 0.0

    @cached_property
    def windows(self) -> list[Window]:
        """Round lengths of time, short to long, that suit the span and the times' precision."""
        if self.span == 0 or self.time is None or self.records.time is None:
            return []
        durations: dict[float, str] = dict(_DURATIONS.items())
        if self.records.time.kind == "number":
            steps = [digit * 10.0**power for power in range(-9, 17) for digit in (1, 3)]
            durations = {step: f"{step:g} of {self.records.time.name}" for step in steps}
        known = self.time[np.isfinite(self.time)]
        units = (unit for unit in (DAY, _HOUR, _MINUTE, 1) if not (known[:1000] % unit).any())
        precision = next(
            (unit for unit in units if (np.rint(known / unit) * unit == known).all()), 0
        )
        lengths = [length for length in durations if length >= precision]
        chosen = {
            min(lengths, key=lambda length: abs(np.log(length / (share * self.span))))
            for share in _WINDOW_SHARES
        }
        return [Window(length, durations[length]) for length in sorted(chosen)]
