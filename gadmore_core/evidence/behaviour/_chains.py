"""Chains and cycles of edges, each of which soon passes on the amount of the one before."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from data_contracts.records import NOBODY
from gadmore_core.evidence.behaviour._events import Events, Window
from gadmore_core.evidence.behaviour._measure import Measure
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import filled

_KEPT = (0.88, 1.0)  # the next edge's amount, as a share of this one's
_MAX_CANDIDATES = 64  # a node that receives more in one window has a match for anything
_MIN_HOPS, _MAX_HOPS = 2, 12
_BINS_PER_BAND = 4
_PARTIES, _MIN_WAYS = ("origin", "middle", "end"), 3


class Chains(NamedTuple):
    measure: Measure
    leader: Array  # [num_nodes], the node at which each node's most surprising chain ends


class _Relays(NamedTuple):
    """Each field has an entry for each edge."""

    amount: Array
    previous: Array  # the edge that this one passes on, or -1
    surprise: Array  # the log odds against that happening by chance


def chains_of(events: Events) -> list[Chains]:
    amount, time = events.flowing, events.time
    if amount is None or time is None or events.records.amount is None or not events.windows:
        return []
    if min(events.source.min(), events.target.min()) == NOBODY:
        # No chain runs through an unknown party, which would link strangers.
        amount = amount * ((events.source != NOBODY) & (events.target != NOBODY))
    if not amount.any():
        return []
    sent, received = events.sides
    window, name = events.windows[-2:][0], events.records.amount.name
    history = (received.starts, received.edge, received.other, received.time)
    previous, delay = _links(
        sent.edge, events.source, events.target, time, amount, *history, window.length
    )
    linked = np.flatnonzero(previous >= 0)
    # Matches that chance would give: the node's rate of receiving, over the delay, at that size.
    rate = received.count[events.source[linked]] / events.span
    expected = rate * np.maximum(delay[linked], window.length / 4) * _band_shares(amount, linked)
    surprise = np.zeros(len(amount))
    # Any of a node's edges might have matched, which makes busy nodes' matches worth little.
    surprise[linked] = np.maximum(-np.log(expected * sent.count[events.source[linked]]), 0)
    relays = _Relays(amount, previous, surprise)
    return [_in_series(events, relays, name, window), _in_parallel(events, relays, name, window)]


def _measure(
    name: str, score: Array, phrase: Callable[[int], str], events: Callable[[int], Array]
) -> Measure:
    return Measure(
        name=name,
        kind="flow",
        value=score,
        describe=lambda node, _: (phrase(node), None),
        events=events,
        statistic=score,
        common_share=0.05,
        min_scale=2.0,
    )


def _in_series(events: Events, relays: _Relays, name: str, window: Window) -> Chains:
    # The phrase outlives the events, so it holds only what it needs.
    amount, previous, source, target = relays.amount, relays.previous, events.source, events.target
    spelled = events.speller()
    score, hops, last = _walks(previous, relays.surprise, source, target, events.num_nodes)

    def chain(node: int) -> Array:
        """From its last edge back to its first."""
        edges = [last[node]] if hops[node] else []
        for _ in range(hops[node]):
            edges.append(previous[edges[-1]])
        return np.array(edges, dtype=np.int64)

    def phrase(node: int) -> str:
        first = chain(node)[-1]
        shape = "cycle" if source[first] == target[last[node]] else "chain"
        start, end = spelled(amount[first], node), spelled(amount[last[node]], node)
        edges = f"{hops[node] + 1} edges, each within {window.name} of the last"
        return f"in a {shape} of {edges}, with {name} going from {start} to {end}"

    return Chains(_measure("chain", score, phrase, chain), events.target[last])


def _in_parallel(events: Events, relays: _Relays, name: str, window: Window) -> Chains:
    """A sum that is scattered over go-betweens and gathered again."""
    edges = np.flatnonzero(relays.surprise)
    hops = pd.DataFrame(
        {
            "origin": events.source[relays.previous[edges]],
            "middle": events.source[edges],
            "end": events.target[edges],
            "surprise": relays.surprise[edges],
            "amount": relays.amount[edges],
            "first": relays.previous[edges],
            "second": edges,
        }
    )
    hops = hops.sort_values(["surprise", "amount"]).drop_duplicates(list(_PARTIES), keep="last")
    routes = hops.groupby(["origin", "end"])
    hops = hops.assign(
        ways=routes["middle"].transform("size"), **routes[["surprise", "amount"]].transform("sum")
    )
    hops = hops[hops["ways"] >= _MIN_WAYS]
    by_node = pd.concat(hops.assign(node=hops[party]) for party in _PARTIES)
    best = by_node.sort_values(["surprise", "end"]).groupby("node").last()
    score, leader = np.zeros(events.num_nodes), np.zeros(events.num_nodes, dtype=np.int64)
    score[best.index], leader[best.index] = best["surprise"], best["end"]

    spelled = events.speller()

    def route(node: int) -> Array:
        ends = best.reindex([node])
        own = hops[hops["origin"].isin(ends["origin"]) & hops["end"].isin(ends["end"])]
        return own[["first", "second"]].to_numpy().ravel()

    def phrase(node: int) -> str:
        return (
            f"on a route that passes {name} {spelled(best['amount'][node], node)} from one node "
            f"to another through {best['ways'][node]} go-betweens, each within {window.name}"
        )

    return Chains(_measure("parallel", score, phrase, route), leader)


def _band_shares(amount: Array, edges: Array) -> Array:
    """For each of these edges, the share of all edges whose amounts could have led to its own."""
    width = np.log(_KEPT[1] / _KEPT[0]) / _BINS_PER_BAND
    least, bins = amount.min(where=amount > 0, initial=np.inf), np.empty(len(amount), np.int64)
    filled(bins, lambda at: np.floor(np.log(np.maximum(amount[at], least)) / width))
    bins -= bins.min()
    running = np.append(0, np.bincount(bins, minlength=bins.max() + _BINS_PER_BAND + 1).cumsum())
    return (running[bins[edges] + _BINS_PER_BAND] - running[bins[edges]]) / len(amount)


@compiled()
def _links(
    edges: Array,
    source: Array,
    target: Array,
    time: Array,
    amount: Array,
    starts: Array,
    incoming: Array,
    sender: Array,
    arrival: Array,
    reach: float,
) -> tuple[Array, Array]:
    """For each edge, the latest one that it may pass on, or -1, and the time between the two."""
    previous, delay = np.full(len(amount), -1, np.int32), np.zeros(len(amount))
    node, first, last = -1, 0, 0
    for edge in edges:
        if source[edge] != node:
            node = source[edge]
            first = last = starts[node]
        while last < starts[node + 1] and arrival[last] <= time[edge]:
            last += 1
        while first < last and arrival[first] < time[edge] - reach:
            first += 1
        if time[edge] == np.inf or amount[edge] == 0 or last - first > _MAX_CANDIDATES:
            continue
        best = (np.inf, np.inf, np.int64(0))
        for event in range(first, last):
            before = amount[incoming[event]]
            is_refund = sender[event] == target[edge]
            if _KEPT[0] * before <= amount[edge] <= _KEPT[1] * before and not is_refund:
                closeness = (time[edge] - arrival[event], before, np.int64(sender[event]))
                if closeness < best:
                    best, previous[edge], delay[edge] = closeness, incoming[event], closeness[0]
    return previous, delay


@compiled()
def _walks(
    previous: Array, surprise: Array, source: Array, target: Array, num_nodes: int
) -> tuple[Array, Array, Array]:
    """For each node, its most surprising chain: that surprise, its hops, and its last edge."""
    score, hops, last = (
        np.zeros(num_nodes),
        np.zeros(num_nodes, np.int32),
        np.zeros(num_nodes, np.int32),
    )
    for end in np.flatnonzero(surprise):
        edge, total, count = end, 0.0, 0
        while count < _MAX_HOPS and surprise[edge] > 0:
            total += surprise[edge]
            edge, count = previous[edge], count + 1
            if source[edge] == target[end]:
                break
        edge = end
        for _ in range((count + 1) * (count >= _MIN_HOPS)):
            for node in (source[edge], target[edge]):
                if total > score[node]:
                    score[node], hops[node], last[node] = total, count, end
            edge = previous[edge]
    return score, hops, last
