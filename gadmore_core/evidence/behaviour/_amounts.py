"""How much a node sent and received, leaving aside its regular transfers."""

from collections.abc import Iterator

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.measures import Measure

_TINY = 1e-3  # of the usual amount; anything smaller is no more suspicious than this
_PRIOR_EVENTS = 2  # One small amount is no habit.


def amount_measures(events: Events) -> Iterator[Measure]:
    """The measures of what each node sent and received. There are none without an amount."""
    if events.usual_amount:
        for side in events.sides:
            if side.amount.any():
                yield from (_total(events, side), _largest(events, side), _small(events, side))


def _size(events: Events, side: Side, amounts: Array) -> Array:
    return side.where_active(np.log1p(amounts / events.usual_amount))


def _total(events: Events, side: Side) -> Measure:
    assert events.records.amount is not None
    wording, spelled, total = events.wording, events.spelled, side.sum(side.amount)

    def describe(node: int, typical: float) -> tuple[str, str]:
        sum_ = wording.total(side.events_of(node))
        return f"{side.verb} {sum_} in {wording.count(side.count[node])}", spelled(typical, node)

    return Measure(
        name=f"total {events.records.amount.name} {side.verb}",
        weighed_as=f"total {side.direction}",
        value=np.where(total > 0, total, np.nan),
        describe=describe,
        events=side.events_of,
        statistic=_size(events, side, side.sum(side.irregular_amount)),
    )


def _largest(events: Events, side: Side) -> Measure:
    assert events.records.amount is not None
    wording, spelled = events.wording, events.spelled
    largest = side.reduce(np.maximum, side.amount * side.irregular)

    def event(node: int) -> Array:
        amounts = side.irregular_amount[side.of(node)]
        return side.events_of(node)[amounts == amounts.max(initial=0)]

    def describe(node: int, typical: float) -> tuple[str, str]:
        own = event(node)[:1]
        usual = f"at most {spelled(typical, node)}"
        return f"{side.verb} {wording.total(own)} at once{wording.period(own)}", usual

    return Measure(
        name=f"largest {events.records.amount.name} {side.verb}",
        weighed_as=f"largest {side.direction}",
        value=np.where(largest > 0, largest, np.nan),
        describe=describe,
        events=event,
        statistic=_size(events, side, largest),
    )


def _small(events: Events, side: Side) -> Measure:
    """Amounts that are token ones, as when cards are tested or an account only has to look used."""
    assert events.records.amount is not None
    wording, spelled = events.wording, events.spelled
    known = ~np.isnan(events.records.amount.values[side.edge])
    count = np.where(side.sum(known) > 0, side.sum(known), np.nan)
    logs = side.sum(known * np.log((side.amount / events.usual_amount).astype(np.float32) + _TINY))
    mean = side.sum(side.amount) / count

    def describe(node: int, typical: float) -> tuple[str, str]:
        own = f"{wording.count(int(count[node]))} of {spelled(mean[node], node)} on average"
        return f"{side.verb} {own}", spelled(typical, node)

    return Measure(
        name=f"small {events.records.amount.name} {side.verb}",
        weighed_as="small amounts",
        value=mean,
        describe=describe,
        events=side.events_where(known),
        statistic=-logs / (count + _PRIOR_EVENTS),
    )
