"""How many events a node has, with how many others, and of which sorts."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse, special

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import NOBODY, Column
from data_contracts.wording import counted
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.behaviour._wording import Wording
from gadmore_core.evidence.measures import Measure
from gadmore_core.numerics.column_statistics import quantiles
from gadmore_core.numerics.compiled import compiled

_PRIOR_EVENTS = 10  # a node with fewer says little about its mix of events


def activity_measures(events: Events) -> Iterator[Measure]:
    """Counts for each direction, and the mix of each further column."""
    if events.records.directed:
        yield from _unanswered(events)
    for side in events.sides:
        yield from _counts(side, events.wording, events.records.directed)
        for column in events.records.other_edge_columns:
            measure = _average if column.kind == "number" else _mix
            yield measure(side, column, events.wording)


def _counts(side: Side, wording: Wording, is_directed: bool) -> Iterator[Measure]:
    """Links without a direction or repeats say nothing that a node's degree does not."""
    partners, most_with_one = _partners(side.starts, side.other)
    noun = wording.noun

    def measure(name: str, weighed_as: str, count: Array, what: Callable[[int], str]) -> Measure:
        count = np.where(count > 0, count.astype(np.float32), np.nan)
        return Measure(
            name=f"{name} {side.verb}",
            weighed_as=weighed_as,
            value=count,
            describe=lambda node, usual: (f"{side.verb} {what(int(count[node]))}", f"{usual:,.0f}"),
            events=side.events_of,
            statistic=np.log1p(count),
        )

    if is_directed:
        yield measure(
            "partners",
            f"partners {side.direction}",
            partners,
            lambda count: f"{noun}s {side.to} {counted(count, side.partner)}",
        )
    if is_directed or most_with_one.max(initial=0) > 1:
        yield measure("events", f"events {side.direction}", side.count, wording.count)
    if most_with_one.max(initial=0) > 1:
        yield measure(
            "repeats",
            "repeats",
            most_with_one,
            lambda count: f"{wording.count(count)} {side.to} one {side.partner}",
        )


def _unanswered(events: Events) -> Iterator[Measure]:
    """Sending far more than comes back, as a spammer or a scanner does. The reverse is fame."""
    (sent, received), wording = events.sides, events.wording
    if not (sent.count * received.count).any():
        return
    balance = (sent.sum(sent.irregular) + _PRIOR_EVENTS) / (received.count + _PRIOR_EVENTS)
    yield Measure(
        name="unanswered",
        value=sent.where_active(sent.count),
        describe=lambda node, _: (
            f"sent {wording.count(sent.count[node])} and received {received.count[node]:,}",
            None,
        ),
        events=lambda node: np.append(sent.events_of(node), received.events_of(node)),
        statistic=sent.where_active(np.log(balance)),
    )


def _mix(side: Side, column: Column, wording: Wording) -> Measure:
    """The category that a node has most in excess of its share of all events."""
    level = np.fmax(column.values, -1).astype(np.int32)[side.edge] + 1
    shares = np.bincount(level, minlength=1) / max(1, len(level))
    shape = (len(side.count), len(shares))
    entries = (np.ones(len(level), dtype=np.int32), level, side.starts.astype(np.int32))
    counts = sparse.csr_array(entries, shape)
    counts.sum_duplicates()
    edges = np.repeat(side.count, np.diff(counts.indptr))
    expected = edges * shares[counts.indices]
    excess = special.kl_div(counts.data, expected) * (counts.data > expected)
    excess /= edges + _PRIOR_EVENTS

    def describe(node: int, _: float) -> tuple[str, str | None]:
        own = slice(counts.indptr[node], counts.indptr[node + 1])
        entry = own.start + excess[own].argmax()
        most = counts.indices[entry]
        return (
            f"has {column.name} {spelling.cell(column, most - 1 if most else np.nan)} on "
            f"{counts.data[entry]:,.0f} of {wording.count(side.count[node])} {side.verb}, "
            f"against {spelling.share(shares[most])} of all",
            None,
        )

    irregular = side.sum(side.irregular) / np.maximum(side.count, 1)
    largest = np.full(len(irregular), np.nan)
    largest[side.count > 0] = np.maximum.reduceat(excess, counts.indptr[:-1][side.count > 0])
    largest *= irregular
    return Measure(
        name=f"mix of {column.name} {side.verb}",
        weighed_as="categories",
        value=largest.astype(np.float32),
        describe=describe,
        events=side.events_of,
        statistic=np.log(0.1 + largest),
    )


def _average(side: Side, column: Column, wording: Wording) -> Measure:
    """Whether a node's events are consistently high or low in a column."""
    values = column.values[side.edge]
    known = ~np.isnan(values)
    normal = np.zeros(len(values))
    normal[known] = special.ndtri(quantiles(values[known]))
    count = np.where(side.sum(known) > 0, side.sum(known), np.nan)
    mean = side.sum(np.nan_to_num(values)) / count
    return Measure(
        name=f"mean {column.name} {side.verb}",
        weighed_as="values",
        value=mean,
        describe=lambda node, typical: (
            f"has a mean {column.name} of {spelling.rounded(mean[node])} over "
            f"{wording.count(int(count[node]))} {side.verb}",
            spelling.rounded(typical),
        ),
        events=side.events_where(known),
        statistic=np.log(0.1 + side.sum(normal) ** 2 / count / (count + _PRIOR_EVENTS)),
    )


@compiled()
def _partners(starts: Array, other: Array) -> tuple[Array, Array]:
    """For each node, how many others it has events with, and the most that it has with one."""
    num_nodes = len(starts) - 1
    distinct, most = np.zeros(num_nodes, np.int32), np.zeros(num_nodes, np.int32)
    edges_with = np.zeros(num_nodes, np.int32)
    for node in range(num_nodes):
        own = other[starts[node] : starts[node + 1]]
        for partner in own:
            if partner == NOBODY:
                continue
            edges_with[partner] += 1
            distinct[node] += edges_with[partner] == 1
            most[node] = max(most[node], edges_with[partner])
        for partner in own:
            edges_with[partner] = 0
    return distinct, most
