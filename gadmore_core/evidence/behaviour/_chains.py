"""Chains and cycles of payments, each of which soon passes on the amount of the one before."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.evidence.behaviour._relays import Relays, relays_of
from gadmore_core.evidence.measures import Measure
from gadmore_core.numerics.compiled import compiled

_MIN_HOPS, _MAX_HOPS = 2, 12
_END_SHARE = 0.25  # A chain may start at a victim and end at a shop.
_CHANCE_WAY = 1.0  # Between a large employer and a large shop, many relays are this surprising.
_PARTIES, _MIN_WAYS = ("origin", "middle", "end"), 3


def chain_measures(events: Events) -> Iterator[Measure]:
    """Money that moves on in series, and in parallel. Both need amounts, times and direction."""
    if not (events.money_flows and events.span):
        return
    sent, received = events.sides
    if not (sent.count * received.count).any():
        return
    relays = relays_of(events)
    yield _repeated(events, relays)
    yield _in_series(events, relays)
    yield _in_parallel(events, relays)


def _repeated(events: Events, relays: Relays) -> Measure:
    """A node that passes on one receipt after another. Its best relay alone may be chance."""
    sent, wording, previous = events.sides[0], events.wording, relays.previous
    edges = np.flatnonzero(relays.surprise)
    node, surprise = events.source[edges], relays.surprise[edges]
    best = np.zeros(events.num_nodes, np.float32)
    np.maximum.at(best, node, surprise)
    strength = np.maximum(np.bincount(node, surprise, events.num_nodes) - best, 0)

    def payments(node: int) -> Array:
        return sent.events_of(node)[previous[sent.events_of(node)] >= 0]

    def describe(node: int, _: float) -> tuple[str, None]:
        own = payments(node)
        return (
            f"sent {wording.total(own)} in {wording.count(len(own))}{wording.period(own)}, each "
            "passing on most of something that it had just received",
            None,
        )

    return Measure(
        name="relays",
        value=np.bincount(events.target[np.unique(previous[edges])], minlength=events.num_nodes),
        describe=describe,
        events=lambda node: np.append(payments(node), previous[payments(node)]),
        statistic=np.log1p(strength / 2),
    )


def _in_series(events: Events, relays: Relays) -> Measure:
    # The phrase outlives the events, so it holds only what it needs.
    previous, wording = relays.previous, events.wording
    source, target = events.source, events.target
    score, hops, last = _walks(previous, relays.surprise, source, target, events.num_nodes)

    def chain(node: int) -> Array:
        """From its last payment back to its first."""
        edges = [last[node]] if hops[node] else []
        for _ in range(hops[node]):
            edges.append(previous[edges[-1]])
        return np.array(edges, dtype=np.int64)

    def describe(node: int, _: float) -> tuple[str, None]:
        own = chain(node)
        shape = "cycle" if source[own[-1]] == target[own[0]] else "chain"
        return (
            f"is in a {shape} of {wording.count(len(own))}{wording.period(own)}, which starts "
            f"with {wording.total(own[-1:])} and ends with {wording.total(own[:1])}",
            None,
        )

    return Measure(
        name="chain",
        value=score,
        describe=describe,
        events=chain,
        statistic=np.log1p(score / 2),
        partner=np.where(hops > 0, source[last], -1),
    )


def _in_parallel(events: Events, relays: Relays) -> Measure:
    """A sum that is scattered over go-betweens and gathered again."""
    edges, wording = np.flatnonzero(relays.surprise > _CHANCE_WAY), events.wording
    hops = pd.DataFrame(
        {
            "origin": events.source[relays.previous[edges]],
            "middle": events.source[edges],
            "end": events.target[edges],
            "surprise": relays.surprise[edges].astype(np.float64) - _CHANCE_WAY,
            "first": relays.previous[edges],
            "second": edges,
        }
    )
    hops = hops[hops.duplicated(["origin", "end"], keep=False)]
    hops = hops.sort_values("surprise").drop_duplicates(list(_PARTIES), keep="last")
    routes = hops.groupby(["origin", "end"])["surprise"]
    # One way alone is a relay and no route, so the strongest is not counted.
    hops = hops.assign(
        route=routes.ngroup(), surprise=routes.transform("sum") - routes.transform("max")
    )[routes.transform("size") >= _MIN_WAYS].sort_values("route")
    by_node = pd.concat(hops.assign(node=hops[party]) for party in _PARTIES)
    best = by_node.sort_values(["surprise", "route"]).groupby("node").last()
    score = np.zeros(events.num_nodes)
    partner, route = np.full((2, events.num_nodes), -1, np.int32)
    for column, name in ((score, "surprise"), (partner, "end"), (route, "route")):
        column[best.index] = best[name]
    numbers, pairs = hops["route"].to_numpy(), hops[["first", "second"]].to_numpy()

    def ways(node: int) -> Array:
        return pairs[slice(*numbers.searchsorted([route[node], route[node] + 1]))]

    def describe(node: int, _: float) -> tuple[str, None]:
        own = ways(node)
        return (
            f"is on a route that passed {wording.total(own[:, 1])} from one account to another "
            f"through {len(own):,} go-betweens{wording.period(own.ravel())}",
            None,
        )

    return Measure(
        name="parallel",
        value=score.astype(np.float32),
        describe=describe,
        events=lambda node: ways(node).ravel(),
        statistic=np.log1p(score / 2),
        partner=partner,
    )


@compiled()
def _walks(
    previous: Array, surprise: Array, source: Array, target: Array, num_nodes: int
) -> tuple[Array, Array, Array]:
    """For each node, its most surprising chain: that surprise, its hops, and its last payment.

    A single relay is no chain, so the strongest one counts only if the chain closes into a cycle.
    A node takes part as far as its own relay is as surprising as the chain's are on average.
    """
    score = np.zeros(num_nodes, np.float32)
    hops, last = np.zeros(num_nodes, np.int32), np.zeros(num_nodes, np.int32)
    visited = np.full(num_nodes, -1, np.int32)  # by the walk from which payment
    for end in np.flatnonzero(surprise):
        edge, total, most, count, is_cycle = end, 0.0, 0.0, 0, False
        while count < _MAX_HOPS and surprise[edge] > 0 and not is_cycle:
            visited[source[edge]] = end
            if visited[source[previous[edge]]] == end:
                break
            total, most = total + surprise[edge], max(most, surprise[edge])
            edge, count = previous[edge], count + 1
            is_cycle = source[edge] == target[end]
        if count < _MIN_HOPS:
            continue
        strength, edge = total + (most if is_cycle else -most), end
        for hop in range(count + 2):
            node = target[end] if hop > count else source[edge]
            share = 1.0 if is_cycle else _END_SHARE
            if hop < count:
                share = 1.0 if is_cycle else min(1.0, surprise[edge] * count / total)
                edge = previous[edge]
            if np.float32(strength * share) > score[node]:
                score[node], hops[node], last[node] = strength * share, count, end
    return score, hops, last
