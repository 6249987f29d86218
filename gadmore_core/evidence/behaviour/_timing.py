"""Concentration in time: one burst of events, unlike anything else in a node's history."""

from collections.abc import Iterator

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence.behaviour._clusters import clusters_of
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.measures import Measure

_WINDOWS = (0.05, 0.5, 2, 7)  # in episodes
_TOKEN = 0.15  # of the usual amount


def timing_measures(events: Events) -> Iterator[Measure]:
    """A measure of bursts for each direction. There are none without times."""
    return (_burst(events, side) for side in events.sides if events.span)


def token_measures(events: Events) -> Iterator[Measure]:
    """Bursts of token payments, as when stolen cards are tried at a shop or by one account."""
    if events.span and events.money_flows:
        yield from (_token_burst(events, side) for side in events.sides)


def _token_burst(events: Events, side: Side) -> Measure:
    wording = events.wording
    tokens = np.flatnonzero((side.amount > 0) & (side.amount < _TOKEN * events.usual_amount))
    window = events.duration(_WINDOWS[1] * events.settings.episode)
    bursts = clusters_of(tokens.searchsorted(side.starts), side.time[tokens], window)

    def burst(node: int) -> Array:
        return tokens[bursts.first[node] :][: bursts.size[node]]

    def describe(node: int, _: float) -> tuple[str, None]:
        own = burst(node)
        largest = wording.total(side.edge[own[[side.amount[own].argmax()]]])
        return (
            f"{side.verb} {wording.count(len(own))} of at most {largest}"
            f"{wording.period(side.edge[own])}, "
            f"{side.to} {wording.parties(side.other[own], side.partner)}",
            None,
        )

    return Measure(
        name=f"token burst {side.verb}",
        weighed_as="token burst",
        value=side.where_active(bursts.size),
        describe=describe,
        events=lambda node: side.edge[burst(node)],
        statistic=side.where_active(np.log1p(bursts.surprise / 2)),
        min_spread=0.3,
    )


def _burst(events: Events, side: Side) -> Measure:
    """The most surprising burst in a window of any of several lengths."""
    wording, surprise = events.wording, np.full(events.num_nodes, -1.0)
    firsts, sizes = np.zeros((2, events.num_nodes), np.int32)
    for length in sorted({events.duration(n * events.settings.episode) for n in _WINDOWS}):
        bursts = clusters_of(side.starts, side.time, length)
        is_better = (own := bursts.surprise) > surprise
        for best, found in ((surprise, own), (firsts, bursts.first), (sizes, bursts.size)):
            np.copyto(best, found, where=is_better)

    # All events of a newcomer lie close together, though it may be as steady as anyone.
    surprise *= 1 - events.cut_off * sizes / np.maximum(side.count, 1)

    def burst(node: int) -> slice:
        return slice(firsts[node], firsts[node] + sizes[node])

    def describe(node: int, _: float) -> tuple[str, None]:
        own, count = burst(node), side.count[node]
        share = "all" if sizes[node] == count else f"{sizes[node]:,}"
        return (
            f"{side.verb} {share} of its {wording.count(count)}{wording.period(side.edge[own])}, "
            f"{side.to} {wording.parties(side.other[own], side.partner)}",
            None,
        )

    return Measure(
        name=f"burst {side.verb}",
        weighed_as=f"burst {side.direction}",
        value=np.where(sizes > 0, sizes.astype(np.float32), np.nan),
        describe=describe,
        events=lambda node: side.edge[burst(node)],
        statistic=np.where(sizes > 0, np.log1p(surprise), np.nan),
        min_spread=0.3,
    )
