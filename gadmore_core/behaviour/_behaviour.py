"""Every measure of behaviour that a graph's edges allow, and each one's part of the score."""

from dataclasses import dataclass, field

import numpy as np

from data_contracts.graph import Array, Graph
from gadmore_core.behaviour._activity import activity_measures
from gadmore_core.behaviour._amounts import amount_measures
from gadmore_core.behaviour._chains import chains_of
from gadmore_core.behaviour._events import Events
from gadmore_core.behaviour._flow import flow_measures
from gadmore_core.behaviour._measure import Measure
from gadmore_core.behaviour._timing import timing_measures
from gadmore_core.features import Peers

BEHAVIOUR_KINDS = ("activity", "amounts", "timing", "flow")


@dataclass(frozen=True)
class Behaviour:
    """Measures of one kind overlap, so only a node's strongest of each kind counts."""

    measures: list[Measure] = field(default_factory=list)
    parts: dict[str, Array] = field(default_factory=dict)  # by kind, [num_nodes]
    strongest: dict[str, Array] = field(default_factory=dict)  # by kind, positions in `measures`
    chain_links: Array = field(default_factory=lambda: np.empty((2, 0), dtype=np.int64))

    def columns(self) -> list[Array]:
        """The measures as node features."""
        lowest = (np.nanmin(measure.statistic, initial=0) - 1 for measure in self.measures)
        return [
            np.nan_to_num(measure.statistic, nan=low).astype(np.float32)
            for measure, low in zip(self.measures, lowest, strict=True)
        ]


def behaviour_of(graph: Graph, peers: Peers) -> Behaviour:
    if not graph.records.edges_are_events or graph.num_edges == 0:
        return Behaviour()
    events = Events(graph)
    sources = (activity_measures, amount_measures, timing_measures, flow_measures)
    measures = [measure for source in sources for measure in source(events)]
    chains = chains_of(events)
    measures += [chains.measure] if chains else []

    parts: dict[str, Array] = {}
    strongest: dict[str, Array] = {}
    for position, measure in enumerate(measures):
        strength = peers.each(measure.strength, measure.statistic)
        best = parts.setdefault(measure.kind, np.zeros(graph.num_nodes))
        strongest.setdefault(measure.kind, np.full(graph.num_nodes, position, dtype=np.int32))
        strongest[measure.kind][strength > best] = position
        np.maximum(best, strength, out=best)
    if chains is None:
        return Behaviour(measures, parts, strongest)
    members = np.flatnonzero(strength)  # the chains' measure came last
    return Behaviour(measures, parts, strongest, np.stack([members, chains.leader[members]]))
