"""Runs of large amounts that are nearly alike, as when a sum is split to stay under a limit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.measures import Measure, taper
from gadmore_core.numerics.compiled import compiled

_POWERS = 10.0 ** np.arange(-6, 16)  # Under the roundest limits, a run may spread more widely.
_LIMITS = np.outer(_POWERS, (1, 1.5, 2, 3, 5)).ravel()
_CHANCE_RUN = 1.5  # So many alike amounts are no run yet.
_PRICE_LIST = (
    20,
    60,
)  # The very same amount is a split sum this often, and a fixed fee that often.


class _Large(NamedTuple):
    """A side's large amounts, grouped by node and ascending within each."""

    starts: Array  # [num_nodes + 1]
    edge: Array
    amount: Array  # as written, since limits are round in their own currency
    weight: Array  # how much each adds to a run: nothing for a regular one
    rarity: Array  # minus the logarithm of the share of all amounts that are as large


def split_sum_measures(events: Events) -> Iterator[Measure]:
    """Two measures for each direction. Only money is split."""
    if events.amount is None or not (events.usual_amount and events.records.amount_flows):
        return
    ascending, alike = np.sort(events.amount[events.amount > 0]), events.settings.alike_amounts
    least = ascending[int(events.settings.large_amount * len(ascending))]
    for side in events.sides:
        # The amounts just below the large ones tell whether a run of those stands out.
        large = _large(
            events, side, ascending[ascending.searchsorted(least * alike**2) :], len(ascending)
        )
        least_rarity = -np.log(1 - ascending.searchsorted(least) / len(ascending))
        large.rarity[large.rarity < least_rarity - 1e-9] = 0
        # A run reaches up to one of its own amounts, or to the next round number.
        yield _run("alike amounts", events, side, large, [(large.amount, alike)])
        limits = [(_just_under(_LIMITS, large), alike), (_just_under(_POWERS, large), alike**3)]
        yield _run("under a limit", events, side, large, limits)


def _just_under(limits: Array, large: _Large) -> Array:
    above = np.minimum(limits.searchsorted(large.amount, "right"), len(limits) - 1)
    return np.nextafter(limits, 0)[above]


def _large(events: Events, side: Side, ascending: Array, num_amounts: int) -> _Large:
    assert events.records.amount is not None
    places = np.flatnonzero((side.amount >= ascending[0]) & (side.irregular > 0))
    starts = places.searchsorted(side.starts)
    node = np.arange(events.num_nodes).repeat(np.diff(starts))
    places = places[_ascending_within(starts, side.amount[places])]
    comparable, weight = side.amount[places], side.irregular[places]
    is_new = np.append(True, (np.diff(node) != 0) | (np.diff(comparable) != 0))[: len(node)]
    if events.are_dated:
        same = is_new.cumsum()
        weight *= taper(np.bincount(same), *_PRICE_LIST)[same]
    else:  # Nothing tells rent from a split sum, so exact repeats count once.
        weight *= is_new
    rarity = -np.log((len(ascending) - ascending.searchsorted(comparable)) / num_amounts)
    edge = side.edge[places]
    return _Large(starts, edge, events.records.amount.values[edge].astype(float), weight, rarity)


def _run(
    name: str, events: Events, side: Side, large: _Large, bands: list[tuple[Array, float]]
) -> Measure:
    """Each of `bands` has a top for each amount, and the share of it from which a run starts."""
    wording, edges = events.wording, large.edge
    strength = np.zeros(events.num_nodes)
    firsts, sizes = np.zeros((2, events.num_nodes), np.int32)
    for top, alike in bands:
        _best_runs(
            large.starts,
            large.amount,
            large.weight,
            large.rarity,
            top,
            alike,
            strength,
            firsts,
            sizes,
        )

    def run(node: int) -> Array:
        return edges[firsts[node] : firsts[node] + sizes[node]]

    def describe(node: int, _: float) -> tuple[str, None]:
        own = run(node)
        low, high = wording.total(own[:1]), wording.total(own[-1:])
        band = f"{low} each" if low == high else f"{low} to {high}"
        return f"{side.verb} {wording.count(len(own))} of {band}{wording.period(own)}", None

    return Measure(
        name=f"{name} {side.verb}",
        weighed_as=name,
        value=side.where_active(sizes),
        describe=describe,
        events=run,
        statistic=side.where_active(np.log1p(strength / 8)),
        min_spread=0.25,
    )


@compiled()
def _ascending_within(starts: Array, values: Array) -> Array:
    """The stable order that sorts each node's values, far quicker than one sort by two keys."""
    order = np.arange(len(values))
    for node in range(len(starts) - 1):
        first, end = starts[node], starts[node + 1]
        if end - first > 1:
            order[first:end] = first + np.argsort(values[first:end], kind="mergesort")
    return order


@compiled(error_model="numpy")
def _best_runs(
    starts: Array,
    amount: Array,
    weight: Array,
    rarity: Array,
    top: Array,
    alike: float,
    strength: Array,
    firsts: Array,
    sizes: Array,
) -> None:
    """Set the strength, first place and size of each node's best run, if it is the best so far.

    A run is the amounts from `alike` times a top up to that top. It is weaker the more amounts lie
    just above and below it, since a node whose amounts are spread widely has runs everywhere.
    """
    running = np.append(0.0, weight.astype(np.float64).cumsum())
    for node in range(len(strength)):
        below = first = after = above = starts[node]
        end = starts[node + 1]
        for place in range(starts[node], end):
            while below < end and amount[below] < top[place] * alike**2:
                below += 1
            while first < end and amount[first] < top[place] * alike:
                first += 1
            while after < end and amount[after] <= top[place]:
                after += 1
            while above < end and amount[above] <= top[place] / alike:
                above += 1
            inside = running[after] - running[first]
            beside = running[above] - running[below] - inside
            if inside > _CHANCE_RUN + beside:
                own = (inside - _CHANCE_RUN - beside) * rarity[first] * inside / (inside + beside)
                if own > strength[node]:
                    strength[node], firsts[node], sizes[node] = own, first, after - first
