"""How many edges a node has, with how many others, and of which sorts."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse, special

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import NOBODY, Column
from data_contracts.wording import counted
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.behaviour._measure import Measure
from gadmore_core.numerics.column_statistics import quantiles
from gadmore_core.numerics.compiled import compiled

_SIZE_WEIGHT = 0.5  # being busy is mostly innocent
_PRIOR_EDGES = 10  # a node with fewer says little about its mix of edges


def activity_measures(events: Events, routine: Array) -> Iterator[Measure]:
    """`routine` says which events are regular transfers."""
    if events.records.directed:
        yield _unanswered(events, routine)
    for side in events.sides:
        partners, most_with_one = _partners(side.starts, side.other)
        if events.records.directed:
            yield _count("partners", side, partners, side.partner, "", _SIZE_WEIGHT)
        if most_with_one.max(initial=0) > 1:
            yield _count("edges", side, side.count, "edge", f" {side.verb}", _SIZE_WEIGHT)
            yield _count("repeats", side, most_with_one, "edge", f" with one {side.partner}", 0.7)
        for column in events.records.other_edge_columns:
            is_number = column.kind == "number"
            yield _average(side, column) if is_number else _mix(side, column, routine[side.edge])


def _count(name: str, side: Side, count: Array, noun: str, rest: str, weight: float) -> Measure:
    count = np.where(count > 0, count.astype(np.float32), np.nan)
    return Measure(
        name=f"{name} {side.verb}",
        kind="activity",
        value=count,
        describe=lambda node, typical: (counted(count[node], noun) + rest, f"{typical:,.0f}"),
        events=side.events_of,
        statistic=np.log(count, dtype=np.float64),
        common_share=0.01,
        weight=weight,
    )


def _unanswered(events: Events, routine: Array) -> Measure:
    """Sending far more than comes back, as a spammer or a scanner does. The reverse is fame."""
    sent, received = events.sides
    balance = (sent.sum(~routine[sent.edge]) + _PRIOR_EDGES) / (received.count + _PRIOR_EDGES)
    return Measure(
        name="unanswered",
        kind="activity",
        value=sent.where_active(sent.count),
        describe=lambda node, _: (
            f"{counted(sent.count[node], 'edge')} sent and {received.count[node]:,} received",
            None,
        ),
        events=lambda node: np.append(sent.events_of(node), received.events_of(node)),
        statistic=sent.where_active(np.log(balance)),
        common_share=0.03,
        weight=0.7 if (sent.count * received.count).any() else 0,
    )


def _mix(side: Side, column: Column, routine: Array) -> Measure:
    """The category that a node has most in excess of its share of all edges."""
    level = np.fmax(column.values, -1).astype(np.int32)[side.edge] + 1
    shares = np.bincount(level, minlength=1) / max(1, len(level))
    shape = (len(side.count), len(shares))
    entries = (np.ones(len(level), dtype=np.int32), level, side.starts.astype(np.int32))
    counts = sparse.csr_array(entries, shape)
    counts.sum_duplicates()
    edges = np.repeat(side.count, np.diff(counts.indptr))
    expected = edges * shares[counts.indices]
    excess = special.kl_div(counts.data, expected) * (counts.data > expected)
    excess /= edges + _PRIOR_EDGES

    def describe(node: int, _: float) -> tuple[str, str | None]:
        own = slice(counts.indptr[node], counts.indptr[node + 1])
        entry = own.start + excess[own].argmax()
        most = counts.indices[entry]
        return (
            f"{column.name} {spelling.cell(column, most - 1 if most else np.nan)} on "
            f"{counts.data[entry]:,.0f} of {counted(side.count[node], 'edge')} {side.verb}, "
            f"and on {spelling.share(shares[most])} of all",
            None,
        )

    irregular = side.sum(~routine) / np.maximum(side.count, 1)
    largest = np.full(len(irregular), np.nan)
    largest[side.count > 0] = np.maximum.reduceat(excess, counts.indptr[:-1][side.count > 0])
    largest *= irregular
    return Measure(
        name=f"mix of {column.name} {side.verb}",
        kind="activity",
        value=largest,
        describe=describe,
        events=side.events_of,
        statistic=np.log(0.1 + largest),
        common_share=0.01,
        weight=0.6,
    )


def _average(side: Side, column: Column) -> Measure:
    """Whether a node's edges are consistently high or low in a column."""
    values = column.values[side.edge]
    known = ~np.isnan(values)
    normal = np.zeros(len(values))
    normal[known] = special.ndtri(quantiles(values[known]))
    count = np.where(side.sum(known) > 0, side.sum(known), np.nan)
    mean = side.sum(np.nan_to_num(values)) / count
    return Measure(
        name=f"mean {column.name} {side.verb}",
        kind="activity",
        value=mean,
        describe=lambda node, typical: (
            f"mean {column.name} {spelling.rounded(mean[node])} on "
            f"{counted(int(count[node]), 'edge')} {side.verb}",
            spelling.rounded(typical),
        ),
        events=side.events_of,
        statistic=np.log(0.1 + side.sum(normal) ** 2 / count / (count + _PRIOR_EDGES)),
        common_share=0.01,
        weight=0.7,
    )


@compiled()
def _partners(starts: Array, other: Array) -> tuple[Array, Array]:
    """For each node, how many others it has edges with, and the most that it has with one."""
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
