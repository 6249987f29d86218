"""Every signal of behaviour that a graph's events allow."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from data_contracts.graph import Array, Graph
from gadmore_core.evidence._table import Signal
from gadmore_core.evidence.behaviour._activity import activity_measures
from gadmore_core.evidence.behaviour._amounts import amount_measures
from gadmore_core.evidence.behaviour._attempts import attempt_measures
from gadmore_core.evidence.behaviour._chains import chains_of
from gadmore_core.evidence.behaviour._currencies import Wallets
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.evidence.behaviour._flow import flow_measures
from gadmore_core.evidence.behaviour._measure import Measure
from gadmore_core.evidence.behaviour._timing import timing_measures
from gadmore_core.features import Peers
from gadmore_core.numerics.parallel import in_parallel

_POPULARITY = 0.4
_MIN_LINK = 2.0  # the surprise from which a chain makes a ring of its nodes


@dataclass(frozen=True)
class Behaviour:
    """What a graph's events add to its evidence. It is empty for a graph without events."""

    signals: list[Signal] = field(default_factory=list)
    # [2, links]: each node on a suspicious chain, and the node at which that chain ends.
    chain_links: Array = field(default_factory=lambda: np.empty((2, 0), dtype=np.int64))
    popularity_weight: Array | float = 1.0  # how much it counts that a node has many neighbours


def behaviour_of(graph: Graph, peers: Peers) -> Behaviour:
    """Measure what each node's events did, and judge each measure among the node's `peers`."""
    records, num_nodes = graph.records, graph.num_nodes
    if records.ends is None or records.ends.shape[1] == 0:
        return Behaviour()
    # A payment that did not go through is no part of anyone's amounts, times or partners.
    completed = None if records.outcomes is None else np.flatnonzero(records.completed())
    events = Events(records if completed is None else records.take_events(completed), num_nodes)
    money = Wallets(events.records, peers, num_nodes) if records.currency else events
    sources = (
        lambda: activity_measures(events, money.routine),
        lambda: amount_measures(money),
        lambda: timing_measures(events),
        lambda: flow_measures(money),
    )
    found = in_parallel(lambda source: list(source()), sources)
    chains = chains_of(money)
    leaders = {chain.measure.name: chain.leader for chain in chains}

    signals, links = [], [np.empty((2, 0), dtype=np.int64)]
    for measured in itertools.chain(*found, (chain.measure for chain in chains)):
        of_money = measured.kind in ("amounts", "flow")
        measure, surprise, measured_at = (money if of_money else events).judged(measured, peers)
        signals.append(_as_signal(measure, surprise, peers, completed))
        if measure.name in leaders:
            members = np.flatnonzero(surprise > _MIN_LINK)
            ends = leaders[measure.name][members if measured_at is None else measured_at[members]]
            links.append(np.stack([members, money.owners(ends)]))
    for measure in attempt_measures(records, num_nodes):
        signals.append(_as_signal(measure, events.judged(measure, peers).surprise, peers, None))
    return Behaviour(signals, np.hstack(links), _popularity_weight(events))


def _as_signal(measure: Measure, surprise: Array, peers: Peers, positions: Array | None) -> Signal:
    """`positions` are those of the measured events among all, if only some were measured."""
    typical = peers.typical(measure.value)

    def phrase(node: int) -> str:
        facts, usual = measure.describe(node, typical(node))
        return f"{facts}, {peers.compared(node, usual)}" if usual else facts

    def events(node: int) -> Array:
        own = np.unique(measure.events(node))
        return own if positions is None else positions[own]

    def feature() -> Array:
        below_all = np.nanmin(measure.statistic, initial=0) - 1
        return np.nan_to_num(measure.statistic, nan=below_all).astype(np.float32)

    return Signal(
        name=measure.name,
        kind=measure.kind,
        surprise=surprise.astype(np.float32),
        value=measure.value,
        phrases=lambda nodes: list(map(phrase, nodes)),
        events=events,
        feature=feature,
    )


def _popularity_weight(events: Events) -> Array | float:
    """Links alone cannot tell a shop from a collector of stolen money, but amounts and times can.

    Without them, direction still tells being sought after from seeking others out.
    """
    if events.amount is not None or events.windows:
        return _POPULARITY
    if not events.records.directed:
        return 1.0
    sent, received = (side.count for side in events.sides)
    return np.interp(sent / np.maximum(sent + received, 1), (0, 0.25), (_POPULARITY, 1))
