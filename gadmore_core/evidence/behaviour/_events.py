"""A graph's edges as each node's own history: what it sent, and what it received."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from data_contracts import spelling
from data_contracts.currencies import comparable_amounts
from data_contracts.graph import Array
from data_contracts.records import DAY, NOBODY, Records
from gadmore_core.evidence._settings import EvidenceSettings
from gadmore_core.evidence.behaviour._routine import routine_of
from gadmore_core.evidence.behaviour._wording import Wording
from gadmore_core.evidence.measures import Judged, Measure, judged
from gadmore_core.features import Peers
from gadmore_core.numerics.parallel import both, in_parallel

HOUR = 3600
# A node has probably gone once it is silent for so many of its own gaps and this share of time.
_USUAL_GAPS, _SHORT_SILENCE = 5, 0.03
_TIME_QUANTILES = np.linspace(0, 1, 1001)


@dataclass
class Side:
    """Events grouped by the node at one end, each node's in order of time, undated ones last.

    The arrays after `starts` have an entry for each of those events.
    """

    verb: str  # sent, received or, without direction, exchanged
    partner: str  # what the nodes at the other end are called
    starts: Array  # [num_nodes + 1]
    edge: Array  # the event's position in the records
    other: Array  # its counterparty, or NOBODY
    time: Array  # infinite if unknown; empty if the records have no times
    amount: Array  # zero if unknown; empty if the records have no amounts
    irregular: Array  # from 0 for a regular transfer, which is innocent however large, to 1

    @property
    def direction(self) -> str:
        """The combiner weighs events without a direction as sent ones."""
        return "received" if self.verb == "received" else "sent"

    @property
    def to(self) -> str:
        """The word that leads to the counterparty."""
        return {"sent": "to", "received": "from", "exchanged": "with"}[self.verb]

    @cached_property
    def count(self) -> Array:
        return np.diff(self.starts)

    @cached_property
    def irregular_amount(self) -> Array:
        return (self.amount * self.irregular).astype(np.float32)

    def of(self, node: int) -> slice:
        return slice(self.starts[node], self.starts[node + 1])

    def events_of(self, node: int) -> Array:
        return self.edge[self.of(node)]

    def events_where(self, is_kept: Array) -> Callable[[int], Array]:
        return lambda node: self.events_of(node)[is_kept[self.of(node)]]

    def where_active(self, per_node: Array) -> Array:
        """As float32, since dozens of these are kept."""
        return np.where(self.count > 0, per_node.astype(np.float32), np.float32("nan"))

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

    def __init__(self, records: Records, num_nodes: int, settings: EvidenceSettings) -> None:
        assert records.ends is not None
        self.records, self.num_nodes, self.settings = records, num_nodes, settings
        self.wording = Wording(records)
        self.source, self.target = records.ends
        self.are_dated = records.time is not None and records.time.kind == "date"
        self.amount: Array | None = None  # [num_events], zero if unknown
        self.time: Array | None = None  # [num_events], infinite if unknown
        if records.amount:
            self.amount = np.nan_to_num(comparable_amounts(records).astype(np.float64, copy=False))
        if records.time:
            self.time = np.nan_to_num(records.time.values.astype(np.float64), nan=np.inf)
        edges = np.flatnonzero(self.source != self.target).astype(np.int32)
        self._calendar = np.zeros(len(_TIME_QUANTILES))  # the time by which each share had happened
        self.precision = 0.0  # of the times
        if self.time is not None:
            edges = edges[self.time[edges].argsort(kind="stable")]
            self._read_calendar(self.time[edges])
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
        if self.amount is not None and self.are_dated and records.amount_flows:
            self._mark_routine()

    def _read_calendar(self, ascending: Array) -> None:
        known = ascending[: ascending.searchsorted(np.inf)]
        if len(known):
            self._calendar = known[np.rint(_TIME_QUANTILES * (len(known) - 1)).astype(int)]
            units = (unit for unit in (DAY, HOUR, 60, 1) if not (self._calendar % unit).any())
            self.precision = next(units, 0.0)

    def _side(self, verb: str, partner: str, node: Array, other: Array, edges: Array) -> Side:
        order = np.left_shift(node, 32, dtype=np.int64)  # with the position, for a stable sort
        order |= np.arange(len(node), dtype=np.int32)
        order.sort()
        starts = order.searchsorted(np.arange(self.num_nodes + 1) << 32)
        order, starts = order[starts[0] :], starts - starts[0]  # NOBODY sorts first
        order &= 0xFFFFFFFF
        edge = edges.take(order)
        time, amount = (np.empty(0) if a is None else a[edge] for a in (self.time, self.amount))
        if len(amount):
            moved, origin = _largest_first_in_ties(starts, time, amount)
            for own in (order, edge, amount):
                own[moved] = own[origin]
        irregular = np.ones(len(edge), np.float32)
        return Side(verb, partner, starts, edge, other.take(order), time, amount, irregular)

    def _mark_routine(self) -> None:
        routine = np.zeros(len(self.source), np.float32)
        # A salary from an unknown employer is only in the history of what was received.
        for side in self.sides[::-1] if self.source.min(initial=0) == NOBODY else self.sides[:1]:
            own = routine_of(side.starts, side.other, side.time, side.amount)
            np.maximum.at(routine, side.edge[own > 0], own[own > 0])
        in_parallel(lambda side: np.subtract(1, routine[side.edge], side.irregular), self.sides)

    def spelled(self, amount: float, node: int) -> str:
        """One of a node's own `amount`s, or a figure on their scale, for a reason."""
        return spelling.amount(amount)

    def judged(self, measure: Measure, peers: Peers) -> Judged:
        """A measure of these events, with its surprise for each node of the graph."""
        return judged(measure, peers)

    @cached_property
    def usual_amount(self) -> float:
        """The median of the amounts above zero, or zero if there are none."""
        known = np.empty(0) if self.amount is None else self.amount[self.amount > 0]
        return float(np.median(known, overwrite_input=True)) if len(known) else 0.0

    @property
    def money_flows(self) -> bool:
        """Whether a node can pass on what it received."""
        return self.usual_amount > 0 and self.records.directed and self.records.amount_flows

    @property
    def start(self) -> float:
        """The time of the first event."""
        return float(self._calendar[0])

    @property
    def span(self) -> float:
        """The time that the events cover, leaving aside stray dates such as 1970-01-01."""
        return float(self._calendar[-11] - self._calendar[10])

    @cached_property
    def cut_off(self) -> Array:
        """For each node, from 0 to 1, how likely its life reaches beyond the export."""
        first, last = np.full(self.num_nodes, np.inf), np.full(self.num_nodes, -np.inf)
        for side in self.sides:
            dated, nodes = np.where(side.time < np.inf, side.time, -np.inf), side.count > 0
            first[nodes] = np.minimum(first, side.reduce(np.minimum, side.time))[nodes]
            last[nodes] = np.maximum(last, side.reduce(np.maximum, dated))[nodes]
        first, last = self.elapsed(first), self.elapsed(last)
        gap = np.abs(last - first) / np.maximum(sum(side.count for side in self.sides) - 1, 1)
        return np.exp(-np.minimum(first, 1 - last) / (_USUAL_GAPS * gap + _SHORT_SILENCE))

    def duration(self, share: float) -> float:
        """This share of the span, but no less than the times can tell apart."""
        return max(share * self.span, self.precision)

    def elapsed(self, time: Array) -> Array:
        """The share of all events that had happened by each time, so that growth is allowed for."""
        moments, first, counts = np.unique(self._calendar, return_index=True, return_counts=True)
        return np.interp(time, moments, (first + (counts - 1) / 2) / (len(self._calendar) - 1))


def _largest_first_in_ties(starts: Array, time: Array, amount: Array) -> tuple[Array, Array]:
    """Places, and those to fill them from, so that the order of a file's rows leaves no trace."""
    follows = np.zeros(len(amount) + 1, dtype=bool)
    follows[1:-1] = time[1:] == time[:-1] if len(time) else True
    follows[starts] = False
    tied = np.flatnonzero(follows[:-1] | follows[1:])
    return tied, tied[np.lexsort((-amount[tied], np.cumsum(~follows[tied])))]
