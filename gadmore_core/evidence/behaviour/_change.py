"""Change against a node's own habits: in its amounts, counterparties, hours and categories."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import DAY, Column
from gadmore_core.evidence.behaviour._events import HOUR, Events, Side
from gadmore_core.evidence.behaviour._habits import episodes_of, excess, fading, unfamiliarity
from gadmore_core.evidence.measures import Measure

_PARTS_OF_DAY = 8
_LEAST_SHARE = 0.01  # A counterparty that few deal with is no stranger than this.
_TINY = 0.01  # of the usual amount
_TOLL = 1.0
_HURRY = 0.05  # of an episode
_HABIT_WEIGHT = 0.6  # of a stranger, an hour or a category, beside an amount


class Departure(NamedTuple):
    """One way in which a side's events depart from habit."""

    name: str
    weighed_as: str
    surprise: Array  # for each event
    how: Callable[[int, Array], str]  # for a node and some of its places on the side
    column: str | None = None  # the name of the category, if it is one that departs


def change_measures(events: Events) -> Iterator[Measure]:
    """An episode for each sort of departure, and one for all of them together."""
    if not events.span:
        return
    memory = events.duration(events.settings.episode)
    for side in events.sides:
        if len(side.edge) == 0:
            continue
        kept, together = fading(side.time, memory), np.zeros(len(side.edge), np.float32)
        amounts = [_amounts(events, side)] if events.usual_amount else []
        for departure in chain(amounts, unfamiliar_ways(events, side)):
            yield _measure(events, side, kept, departure, _TOLL)
            together += departure.surprise * (1 if "amounts" in departure.name else _HABIT_WEIGHT)
        name = f"change {side.direction}"
        unlike = Departure(name, name, together, lambda *_: "unlike its habits")
        yield _measure(events, side, kept, unlike, 2 * _TOLL)
        if side.direction == "sent":  # Whoever has stolen an account is in a hurry.
            kept = fading(side.time, events.duration(_HURRY * events.settings.episode))
            yield _measure(
                events, side, kept, unlike._replace(name="spree", weighed_as="spree"), 2 * _TOLL
            )


def unfamiliar_ways(events: Events, side: Side, *, with_hours: bool = True) -> Iterator[Departure]:
    """How unusual each event's counterparty, hour and categories are for its node."""
    session = events.duration(events.settings.episode)

    def unfamiliar(code: Array, num_codes: int) -> Array:
        """The last code stands for an unknown one, which is written as -1."""
        share = np.roll(np.bincount(code + 1, minlength=num_codes + 1), -1) / len(code)
        share = np.maximum(share, _LEAST_SHARE).astype(np.float32)
        return unfamiliarity(side.starts, side.time, code, share, session) * side.irregular

    name = f"new counterparties {side.direction}"
    strangers = unfamiliar(side.other, events.num_nodes)
    yield Departure(name, name, strangers, lambda *_: "which it seldom or never deals with")
    if side.verb == "received":  # The hour and the channel are the sender's choice.
        return
    if with_hours and events.are_dated and events.precision <= HOUR:
        days = np.minimum(side.time, 1e18) / DAY
        part = ((days - np.floor(days)) * _PARTS_OF_DAY).astype(np.int32)
        hours = unfamiliar(part, _PARTS_OF_DAY)
        yield Departure(
            "unusual hours", "unusual hours", hours, lambda *_: "at hours unusual for it"
        )
    for column in events.records.other_edge_columns:
        if column.kind == "category":
            surprise = unfamiliar(column.codes()[side.edge], len(column.levels))
            yield Departure(
                f"new {column.name}", "new categories", surprise, _levels(column, side), column.name
            )


def _amounts(events: Events, side: Side) -> Departure:
    logs = np.log((side.amount / events.usual_amount).astype(np.float32) + _TINY)
    surprise = excess(side.starts, logs, side.irregular * (side.amount > 0))
    wording = events.wording

    def how(node: int, _: Array) -> str:
        own = side.amount[side.of(node)]
        order = own.argsort(kind="stable")[np.count_nonzero(own == 0) :]
        middle = side.events_of(node)[order[[(len(order) - 1) // 2]]]
        return f"where its median is {wording.total(middle)}"

    name = f"jump in amounts {side.direction}"
    return Departure(name, name, surprise, how)


def _levels(column: Column, side: Side) -> Callable[[int, Array], str]:
    def how(_: int, places: Array) -> str:
        level = spelling.cell(column, column.values[side.edge[places[0]]])
        return f"starting with {column.name} {level}, which is unusual for it"

    return how


def _measure(events: Events, side: Side, kept: Array, departure: Departure, toll: float) -> Measure:
    wording, has_amounts, how = events.wording, events.usual_amount > 0, departure.how
    strength, firsts, ends = episodes_of(side.starts, side.time, kept, departure.surprise, toll)
    is_odd = np.packbits(
        departure.surprise > toll, bitorder="little"
    )  # kept as long as the reasons

    def places(node: int) -> Array:
        own = np.arange(firsts[node], ends[node])
        return own[is_odd[own >> 3] >> (own & 7) & 1 > 0]

    def describe(node: int, _: float) -> tuple[str, None]:
        own = places(node)
        edges = side.edge[own]
        what = (f"{wording.total(edges)} in " if has_amounts else "") + wording.count(len(own))
        whom = wording.parties(side.other[own], side.partner)
        return f"{side.verb} {what}{wording.period(edges)} {side.to} {whom}, {how(node, own)}", None

    return Measure(
        name=departure.name,
        weighed_as=departure.weighed_as,
        value=strength,
        describe=describe,
        events=lambda node: side.edge[places(node)],
        statistic=side.where_active(np.log1p(strength / (4 * toll))),
        min_spread=0.2,
    )
