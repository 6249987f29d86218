"""Chains and cycles of payments, each of which soon passes on the amount of the one before."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from data_contracts.records import DAY
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.evidence.measures import Measure
from gadmore_core.numerics.compiled import compiled

_REACH, _MAX_REACH = 6, 30 * DAY  # the longest delay, in episodes and with dates
_MAX_CANDIDATES = 64  # the latest receipts that a payment is compared with
_SAME_AMOUNT, _SAME_TIME = (
    0.03,
    0.05,
)  # Closer than this, in its logarithm and the reach, is no closer.
_GROWTH_PENALTY = 4  # Money is skimmed on its way far more often than it is topped up.
_TRIFLE = 1.5  # usual amounts; passing on this much counts half
_BIN = 0.25  # of the logarithms of amounts, in which their density is estimated
_MIN_HOPS, _MAX_HOPS = 2, 12
_END_SHARE = 0.25  # A chain may start at a victim and end at a shop.
_PARTIES, _MIN_WAYS = ("origin", "middle", "end"), 3


class _Relays(NamedTuple):
    """Each field has an entry for each event."""

    previous: Array  # the event that this one passes on, or -1
    surprise: Array  # the log odds against that happening by chance


def chain_measures(events: Events) -> Iterator[Measure]:
    """Money that moves on in series, and in parallel. Both need amounts, times and direction."""
    if not (events.money_flows and events.span):
        return
    sent, received = events.sides
    if not (sent.count * received.count).any():
        return
    reach = events.duration(_REACH * events.settings.episode)
    reach = min(reach, _MAX_REACH) if events.are_dated else reach
    with np.errstate(divide="ignore"):  # A payment of nothing is infinitely far from any other.
        logs = [
            np.log((side.amount / events.usual_amount).astype(np.float32)) for side in events.sides
        ]
    bins = (logs[0].clip(-30, 30) / _BIN + 30 / _BIN).astype(np.int32)
    density = np.convolve(np.bincount(bins, minlength=3), np.ones(3) / 3, "same") / len(bins) / _BIN
    relays = _Relays(
        np.full(len(events.source), -1, np.int32), np.zeros(len(events.source), np.float32)
    )
    _relays(
        *(sent.starts, sent.edge, sent.other, sent.time, logs[0], sent.irregular),
        *(
            received.starts,
            received.edge,
            received.other,
            received.time,
            logs[1],
            received.irregular,
        ),
        *(
            density.astype(np.float32)[bins],
            reach,
            events.span,
            -np.log(events.settings.least_passed_on),
        ),
        *relays,
    )
    yield _repeated(events, relays)
    yield _in_series(events, relays)
    yield _in_parallel(events, relays)


def _repeated(events: Events, relays: _Relays) -> Measure:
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
            "soon after receiving about as much",
            None,
        )

    return Measure(
        name="relays",
        value=np.bincount(node, minlength=events.num_nodes).astype(np.float32),
        describe=describe,
        events=lambda node: np.append(payments(node), previous[payments(node)]),
        statistic=np.log1p(strength / 2),
    )


def _in_series(events: Events, relays: _Relays) -> Measure:
    # The phrase outlives the events, so it holds only what it needs.
    previous, source, target, wording = (
        relays.previous,
        events.source,
        events.target,
        events.wording,
    )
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


def _in_parallel(events: Events, relays: _Relays) -> Measure:
    """A sum that is scattered over go-betweens and gathered again."""
    edges, wording = np.flatnonzero(relays.surprise), events.wording
    hops = pd.DataFrame(
        {
            "origin": events.source[relays.previous[edges]],
            "middle": events.source[edges],
            "end": events.target[edges],
            "surprise": relays.surprise[edges].astype(np.float64),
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
    score, (partner, route) = (
        np.zeros(events.num_nodes),
        np.full((2, events.num_nodes), -1, np.int32),
    )
    score[best.index], partner[best.index], route[best.index] = (
        best["surprise"],
        best["end"],
        best["route"],
    )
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


@compiled(error_model="numpy")
def _relays(
    out_starts: Array,
    out_edge: Array,
    payee: Array,
    out_time: Array,
    out_log: Array,
    out_irregular: Array,
    in_starts: Array,
    in_edge: Array,
    payer: Array,
    in_time: Array,
    in_log: Array,
    in_irregular: Array,
    density: Array,
    reach: float,
    span: float,
    max_loss: float,
    previous: Array,
    surprise: Array,
) -> None:
    """For each payment, the receipt that it most surprisingly passes on.

    Chance would give so many matches that are as close in amount and time: the node's pairs of a
    receipt and a payment, times the share of the time and the share of the amounts between them.
    The surprise fades out towards the longest delay and the largest loss.
    """
    for node in range(len(out_starts) - 1):
        first = last = in_starts[node]
        pairs = float(in_starts[node + 1] - first) * (out_starts[node + 1] - out_starts[node])
        for payment in range(out_starts[node], out_starts[node + 1]):
            now = out_time[payment]
            while last < in_starts[node + 1] and in_time[last] <= now:
                last += 1
            while first < last and in_time[first] < now - reach:
                first += 1
            # No chain runs through an unknown party, which would link strangers.
            if now == np.inf or payee[payment] < 0 or out_irregular[payment] == 0:
                continue
            begin = max(first, last - _MAX_CANDIDATES)
            while first < begin < last and in_time[begin] == in_time[begin - 1]:
                begin += 1  # Receipts at one moment have no order, so they go together.
            best = (0.0, np.int64(0))
            for receipt in range(begin, last):
                loss = in_log[receipt] - out_log[payment]
                loss = loss if loss >= 0 else -loss * _GROWTH_PENALTY
                if not loss < max_loss or payer[receipt] < 0 or payer[receipt] == payee[payment]:
                    continue
                delay = (now - in_time[receipt]) / reach
                chance = pairs * (delay + _SAME_TIME) * reach / span
                chance *= density[payment] * (loss + _SAME_AMOUNT)
                own = -np.log(chance) * (1 - (loss / max_loss) ** 2) * (1 - delay**2)
                own *= out_irregular[payment] * in_irregular[receipt]
                own /= 1 + _TRIFLE * np.exp(-out_log[payment])
                if own > 0 and (own, np.int64(payer[receipt])) > best:
                    best = (own, np.int64(payer[receipt]))
                    previous[out_edge[payment]], surprise[out_edge[payment]] = in_edge[receipt], own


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
    for end in np.flatnonzero(surprise):
        edge, total, most, count, is_cycle = end, 0.0, 0.0, 0, False
        while count < _MAX_HOPS and surprise[edge] > 0 and not is_cycle:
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
