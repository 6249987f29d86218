"""Money that passes through a node instead of staying there."""

from collections.abc import Iterator

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import DAY
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.evidence.measures import Measure
from gadmore_core.numerics.compiled import compiled

# How fast what was received fades: in episodes and, if the times are dates, at most in days.
_MEMORIES = ((1.0, 4), (5.0, 20))
_STRICTNESS = 3  # the power to which the balance of the two sums is raised
_NEGLIGIBLE = 0.1  # A receipt starts a new episode if what is still held is this share of it.
_CITED = 2  # memories
_LARGE = 10  # usual amounts; a funnel of this much counts half


def flow_measures(events: Events) -> Iterator[Measure]:
    """What a node passed on in its best episode, and through how many payments that ran."""
    if not events.money_flows:
        return
    sent, received = events.sides
    # For each measure and node: the strength, and the episode's places on the two sides.
    strength = np.zeros((2, events.num_nodes))
    places = np.zeros((2, events.num_nodes, 4), np.int32)
    came, went = (
        (side.starts, side.time if events.span else np.zeros(len(side.edge)), side.irregular_amount)
        for side in (received, sent)
    )
    span, large = events.span or 1.0, _LARGE * events.usual_amount
    for memory in _memories(events):
        _episodes(*came, *went, memory, span, large, strength, places)
    passed = np.log1p(strength[0] / events.usual_amount)
    yield _measure("passed on", events, strength[0], passed, places[0], min_spread=0.6)
    yield _measure("funnel", events, strength[1], np.log1p(strength[1]), places[1], min_spread=0.25)


def _memories(events: Events) -> list[float]:
    """Without times, everything happens at once."""
    if not events.span:
        return [1.0]
    day = DAY if events.are_dated else np.inf
    episode = events.settings.episode
    return [min(events.duration(count * episode), days * day) for count, days in _MEMORIES]


def _measure(
    name: str, events: Events, value: Array, statistic: Array, places: Array, min_spread: float
) -> Measure:
    (sent, received), wording, is_timed = events.sides, events.wording, events.span > 0

    def episode(node: int) -> list[Array]:
        """The places of its irregular receipts, and of its irregular payments."""
        return [
            first + np.flatnonzero(side.irregular[first:end])
            for side, (first, end) in zip((received, sent), places[node].reshape(2, 2), strict=True)
        ]

    def rows(node: int) -> Array:
        came, went = episode(node)
        return np.append(received.edge[came], sent.edge[went])

    def describe(node: int, _: float) -> tuple[str, None]:
        came, went = episode(node)
        return (
            f"received {wording.total(received.edge[came])} from "
            f"{wording.parties(received.other[came], received.partner)} and "
            f"{'then ' * is_timed}sent {wording.total(sent.edge[went])} to "
            f"{wording.parties(sent.other[went], sent.partner)}"
            f"{wording.period(np.append(received.edge[came], sent.edge[went]))}",
            None,
        )

    return Measure(
        name=name,
        value=value.astype(np.float32),
        describe=describe,
        events=rows,
        statistic=statistic,
        min_spread=min_spread,
    )


@compiled(error_model="numpy")
def _episodes(
    in_starts: Array,
    in_time: Array,
    in_amount: Array,
    out_starts: Array,
    out_time: Array,
    out_amount: Array,
    memory: float,
    span: float,
    large: float,
    strength: Array,
    places: Array,
) -> None:
    """Raise `strength` and set `places` wherever this `memory` finds a better episode.

    What came in and went out are sums that fade with time. A payment passes on as much as is still
    held, and an episode counts as far as the two sums balance. So nothing has a sharp limit.
    """
    for node in range(len(in_starts) - 1):
        receipt, payment = in_starts[node], out_starts[node]
        in_end, out_end = in_starts[node + 1], out_starts[node + 1]
        if receipt == in_end:
            continue
        # The more events fall into one memory, the likelier it is that some balance by chance.
        chance = max(1.0, (in_end - receipt + out_end - payment) * memory / span) ** 0.5
        came = went = passed = came_squares = went_squares = all_came = all_went = 0.0
        now, first_receipt, first_payment = -np.inf, receipt, payment
        while payment < out_end and out_time[payment] < np.inf:
            is_receipt = receipt < in_end and in_time[receipt] <= out_time[payment]
            time = in_time[receipt] if is_receipt else out_time[payment]
            if came > 0 and time > now:
                kept = np.exp((now - time) / memory)
                came, went, passed = came * kept, went * kept, passed * kept
                came_squares, went_squares = came_squares * kept**2, went_squares * kept**2
            now = time
            if is_receipt:
                amount = np.float64(in_amount[receipt])
                if came <= _NEGLIGIBLE * amount:
                    came = went = passed = came_squares = went_squares = all_came = all_went = 0.0
                    first_receipt, first_payment = receipt, payment
                came, came_squares, receipt = came + amount, came_squares + amount**2, receipt + 1
                all_came += amount
                continue
            amount = np.float64(out_amount[payment])
            passed += min(amount, max(came - passed, 0.0))
            went, went_squares, payment = went + amount, went_squares + amount**2, payment + 1
            all_went += amount
            # Payments at one moment have no order, so they are judged together.
            if passed <= 0 or (payment < out_end and out_time[payment] == time):
                continue
            balance = (passed / max(came, went)) ** _STRICTNESS / chance
            # Spending a part of a sum slowly would otherwise balance what is left of it.
            balance *= min(1.0, all_went / all_came) ** 2
            ways = max(came**2 / came_squares, went**2 / went_squares)
            funnel = balance * (ways - 1) * passed / (passed + large)
            # What has mostly faded is left out of the rows that a reason cites.
            while first_receipt < receipt - 1 and in_time[first_receipt] < now - _CITED * memory:
                first_receipt += 1
            while first_payment < payment - 1 and out_time[first_payment] < in_time[first_receipt]:
                first_payment += 1
            for index, own in enumerate((balance * passed, funnel)):
                if own > strength[index, node]:
                    strength[index, node] = own
                    for field, place in enumerate((first_receipt, receipt, first_payment, payment)):
                        places[index, node, field] = place
