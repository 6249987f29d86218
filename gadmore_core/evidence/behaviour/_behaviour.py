"""Every measure of behaviour that a graph's edges allow, and each one's part of the score."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from data_contracts.graph import Array, Graph
from data_contracts.records import Records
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
_MIN_LINK = 2.0  # the strength from which a chain makes a ring of its nodes


@dataclass(frozen=True)
class Behaviour:
    """Measures of one kind overlap, so only a node's strongest of each kind counts."""

    measures: list[Measure] = field(default_factory=list)
    parts: dict[str, Array] = field(default_factory=dict)  # by kind, [num_nodes]
    strongest: dict[str, Array] = field(
        default_factory=dict
    )  # positions in `measures`, where a part > 0
    chain_links: Array = field(default_factory=lambda: np.empty((2, 0), dtype=np.int64))
    popularity_weight: Array | float = 1.0  # how much it counts that a node has many neighbours

    def columns(self) -> list[Array]:
        """The measures as node features."""
        lowest = (np.nanmin(measure.statistic, initial=0) - 1 for measure in self.measures)
        return [
            np.nan_to_num(measure.statistic, nan=low).astype(np.float32)
            for measure, low in zip(self.measures, lowest, strict=True)
        ]


def behaviour_of(graph: Graph, peers: Peers) -> Behaviour:
    records, num_nodes = graph.records, graph.num_nodes
    if records.ends is None or records.ends.shape[1] == 0:
        return Behaviour()
    events = Events(_completed(records), num_nodes)
    money = Wallets(events.records, peers, num_nodes) if records.currency else events
    sources = (
        lambda: activity_measures(events, money.routine),
        lambda: attempt_measures(records, num_nodes),
        lambda: amount_measures(money),
        lambda: timing_measures(events),
        lambda: flow_measures(money),
    )
    found = in_parallel(lambda source: list(source()), sources)
    chains = chains_of(money)
    leaders = {chain.measure.name: chain.leader for chain in chains}

    measures: list[Measure] = []
    parts: dict[str, Array] = {}
    strongest: dict[str, Array] = {}
    links = [np.empty((2, 0), dtype=np.int64)]
    for measured in itertools.chain(*found, (chain.measure for chain in chains)):
        of_money = measured.kind in ("amounts", "flow")
        measure, strength, measured_at = (money if of_money else events).judged(measured, peers)
        best = parts.setdefault(measure.kind, np.zeros(num_nodes))
        leading = strongest.setdefault(measure.kind, np.zeros(num_nodes, dtype=np.int32))
        leading[strength > best] = len(measures)
        np.maximum(best, strength, out=best)
        measures.append(measure)
        if measure.name in leaders:
            members = np.flatnonzero(strength > _MIN_LINK)
            ends = leaders[measure.name][members if measured_at is None else measured_at[members]]
            links.append(np.stack([members, money.owners(ends)]))
    return Behaviour(measures, parts, strongest, np.hstack(links), _popularity_weight(events))


def _completed(records: Records) -> Records:
    """A payment that did not go through is no part of anyone's amounts, times or partners."""
    if records.outcomes is None:
        return records
    return records.take_events(np.flatnonzero(records.completed()))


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
