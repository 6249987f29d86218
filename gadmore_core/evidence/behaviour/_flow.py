"""Balance of flow: amounts that pass through a node instead of staying there."""

from collections.abc import Iterator

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence.behaviour._events import Events, Window
from gadmore_core.evidence.behaviour._measure import Measure
from gadmore_core.numerics.compiled import compiled

_BALANCED = 0.8  # the smaller of two amounts that balance, as a share of the larger


def flow_measures(events: Events) -> Iterator[Measure]:
    amount = events.flowing
    if amount is None or events.records.amount is None:
        return
    sent, received = events.sides
    usual = np.median(amount[amount > 0])
    if not events.windows:
        totals = np.stack([side.sum(amount[side.edge]) for side in (received, sent)])
        yield _passed_on(events, totals, np.maximum(sent.count, received.count), usual, None)
        return
    histories = [(side.starts, side.time, amount[side.edge]) for side in (received, sent)]
    for window in events.windows[-3:]:
        gathered = _matched(*histories[1], *histories[0], -float(window.length))
        scattered = _matched(*histories[0], *histories[1], float(window.length))[::-1]
        larger = gathered.min(axis=0) >= scattered.min(axis=0)
        # The more edges a node has in a window, the likelier that some balance by chance.
        edges = (sent.count + received.count) * window.length / events.span
        amounts = np.where(larger, gathered, scattered)
        yield _passed_on(events, amounts, edges, usual, window)


def _passed_on(
    events: Events, amounts: Array, edges: Array, usual: float, window: Window | None
) -> Measure:
    """`amounts` is what each node received and what it sent, `[2, num_nodes]`."""
    assert events.records.amount is not None
    name, spelled, sides = events.records.amount.name, events.speller(), events.sides
    passed = amounts.min(axis=0) * (amounts.min(axis=0) >= _BALANCED * amounts.max(axis=0))
    when = f"within {window.name}" if window else "in all"

    def describe(node: int, _: float) -> tuple[str, None]:
        received, sent = (spelled(amount, node) for amount in amounts[:, node])
        return f"{name} {received} received and {sent} sent on {when}", None

    return Measure(
        name=f"passed on {when}",
        kind="flow",
        value=passed,
        describe=describe,
        events=lambda node: np.concatenate([side.events_of(node) for side in sides]),
        statistic=np.log1p(passed / np.sqrt(np.maximum(edges, 1)) / usual),
        common_share=0.01,
        min_scale=0.4,
    )


@compiled()
def _matched(
    starts: Array,
    time: Array,
    amount: Array,
    other_starts: Array,
    other_time: Array,
    other_amount: Array,
    reach: float,
) -> Array:
    """Each node's largest edge that balances its opposite edges within `reach` of it in time.

    Returns those edges' sum and that edge's amount, `[2, num_nodes]`.
    """
    found = np.zeros((2, len(starts) - 1))
    for node in range(len(starts) - 1):
        first = last = other_starts[node]
        end, total = other_starts[node + 1], 0.0
        for event in range(starts[node], starts[node + 1]):
            if time[event] == np.inf:
                break
            while last < end and other_time[last] <= time[event] + max(reach, 0):
                total += other_amount[last]
                last += 1
            while first < last and other_time[first] < time[event] + min(reach, 0):
                total -= other_amount[first]
                first += 1
            passed = min(total, amount[event])
            balances = passed >= _BALANCED * max(total, amount[event])
            if balances and passed > min(found[0, node], found[1, node]):
                found[0, node], found[1, node] = total, amount[event]
    return found
