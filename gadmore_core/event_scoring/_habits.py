"""Each event against the other events of its two ends, and of the pair."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from gadmore_core.event_scoring._export import Export
from gadmore_core.event_scoring._signals import EventSignal
from gadmore_core.event_scoring._tails import Tails
from gadmore_core.evidence.behaviour import Departure, Events, Side, unfamiliar_ways
from gadmore_core.learning import levels
from gadmore_core.numerics.compiled import compiled

_ROUTINE = -3.0  # the surprise of a salary or a rent
_LEAST_EVENTS = 5  # A node with fewer has no usual amount.
_PAIR_SPREAD = 0.6  # of the logarithms of one pair's amounts
_TINY = 0.01  # of the usual amount


def habit_signals(export: Export, histories: Events, side: Side) -> Iterator[EventSignal]:
    """The counterparties and categories that the nodes' evidence of change is made of.

    One event's hour is mostly noise, so odd hours count only through the findings on nodes.
    """
    for departure in unfamiliar_ways(histories, side, with_hours=False):
        for end, steps in export.by_end(side, levels(departure.surprise)):
            yield _unfamiliar(export, departure, end, steps)


def _unfamiliar(export: Export, departure: Departure, end: int, steps: Array) -> EventSignal:
    columns = export.records.other_edge_columns
    column = next((own for own in columns if own.name == departure.column), None)

    def sentence(event: int) -> str:
        node, other = map(export.name, export.ends(event, end))
        if column:
            cell = spelling.named_cell(column, column.values[event])
            return f"Has {cell}, which is unusual for {node}"
        return f"{node} seldom or never deals with {other}"

    summary = f"has an unusual {column.name}" if column else "between strangers"
    return EventSignal(departure.weighed_as, steps, summary, sentence)


def amount_signals(export: Export, histories: Events) -> Iterator[EventSignal]:
    """An amount beside its source's others and its pair's, and whether it is a regular one."""
    if not histories.usual_amount:
        return
    side = histories.sides[0]
    ratios = Tails(_times_the_median(side.starts, side.amount))
    for end, steps in export.by_end(side, ratios.steps(is_high=True)):
        yield _large_for_its_node(export, side, end, steps)

    logs = np.log((side.amount / histories.usual_amount).astype(np.float32) + _TINY)
    above = levels(_above_pair(side.starts, side.other, logs) / _PAIR_SPREAD)
    yield _large_for_its_pair(export, side, next(export.by_end(side, above))[1])

    _, regular = next(export.by_end(side, levels(_ROUTINE * (1 - side.irregular))))
    yield EventSignal("irregular", regular, "", lambda _: None)  # It can only lower a score.


def _large_for_its_node(export: Export, side: Side, end: int, steps: Array) -> EventSignal:
    @cache
    def median(node: int) -> str:
        return _median(export, side, np.arange(side.starts[node], side.starts[node + 1]))

    def sentence(event: int) -> str:
        node, own = export.ends(event)[end], np.array([event])
        return (
            f"{export.name(node)} {side.verb} {export.wording.total(own)}"
            f"{export.wording.period(own)}, where its median is {median(node)}"
        )

    summary = f"large for its {export.records.end_nouns[end]}"
    return EventSignal("large", steps, summary, sentence)


def _large_for_its_pair(export: Export, side: Side, steps: Array) -> EventSignal:
    def sentence(event: int) -> str:
        source, target = export.ends(event)
        places = side.starts[source] + np.flatnonzero(side.other[side.of(source)] == target)
        others = places[export.positions(side, places) != event]
        return (
            f"Is of {export.wording.total(np.array([event]))}, where the median of the others from "
            f"{export.name(source)} to {export.name(target)} is {_median(export, side, others)}"
        )

    return EventSignal("large for its pair", steps, "large for this pair", sentence)


def _median(export: Export, side: Side, places: Array) -> str:
    """The middle one of the amounts at these places, as it was written and with its currency."""
    middle = side.amount[places].argsort(kind="stable")[(len(places) - 1) // 2]
    return export.wording.total(export.positions(side, places[[middle]]))


@compiled(error_model="numpy")
def _times_the_median(starts: Array, amount: Array) -> Array:
    """Each amount over its node's median, or NaN if the node has too few to tell."""
    ratio = np.full(len(amount), np.nan, np.float32)
    for node in range(len(starts) - 1):
        own = slice(starts[node], starts[node + 1])
        median = np.median(amount[own]) if own.stop - own.start >= _LEAST_EVENTS else 0.0
        if median > 0:
            ratio[own] = amount[own] / median
    return ratio


@compiled(error_model="numpy")
def _above_pair(starts: Array, other: Array, logs: Array) -> Array:
    """How far each value lies above its pair's mean, which a pair with few values hardly allows."""
    above = np.zeros(len(logs), np.float32)
    # The last entry of each is for an unknown counterparty.
    totals, counts = np.zeros(len(starts)), np.zeros(len(starts), np.int32)
    for node in range(len(starts) - 1):
        own = range(starts[node], starts[node + 1])
        for place in own:
            totals[other[place]] += logs[place]
            counts[other[place]] += 1
        for place in own:
            above[place] = logs[place] - totals[other[place]] / counts[other[place]]
        for place in own:
            totals[other[place]], counts[other[place]] = 0, 0
    return above
