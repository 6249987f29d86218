"""A verdict covers what had happened by its date, and not what the node has done since."""

import numpy as np

from data_contracts.graph import Array, Graph
from gadmore_core.learning._known import KnownNodes
from gadmore_core.scoring.assessment import Assessment

_NEW_EVIDENCE = 0.5  # of the flag margin, which the evidence since a verdict must add to outdate it
_LEAST_ADDED = 0.05  # of the flag margin; smaller contributions are not looked into
_LEAST_PAST = 0.1  # of the export's time, which must precede a verdict to show what was cleared
# These are things that a node did once. The other kinds describe what it is, which a reviewer saw.
_EPISODES = ("flow", "timing", "change", "life_cycle")
_RUNS = ("alike amounts", "under a limit", "failed attempts", "rated low")


def outdated(graph: Graph, zero_shot: Assessment, known: KnownNodes, margin: float) -> Array:
    """For each verdict, whether it cleared a node that has since gathered enough new evidence."""
    records, evidence = graph.records, zero_shot.evidence
    is_outdated = np.zeros(len(known.nodes), bool)
    if known.until is None or not (evidence and records.time and records.time.kind == "date"):
        return is_outdated
    time, needed = records.time.values, _NEW_EVIDENCE * margin
    start, end = np.nanquantile(time[:: 1 + len(time) // 100_000], (0.001, 1))
    is_high = zero_shot.scores[known.nodes] > np.median(zero_shot.scores) + needed
    doubtful = np.flatnonzero(~known.labels & is_high & (known.until < np.nanmax(time)))
    own_events, inputs = _events_of(graph, known.nodes[doubtful]), evidence.inputs()

    for place, everything in zip(doubtful, own_events, strict=True):
        node, until, new = known.nodes[place], known.until[place], {}
        past = (until - start) / max(end - start, 1)
        for signal in evidence.signals.values():
            name, added = signal.weighed_as, zero_shot.contributions[signal.weighed_as][node]
            if added < _LEAST_ADDED * margin or signal.surprise[node] < inputs[name][node]:
                continue
            events = signal.events(node) if signal.name in evidence.behaviour else everything
            size = records.amount.values[events] if records.amount else np.ones(len(events))
            before, after = (
                np.nansum(size[own]) for own in (time[events] <= until, time[events] > until)
            )
            if signal.kind == "attributes" or not after:
                continue
            if past >= _LEAST_PAST:
                # A shop that goes on as it did when it was cleared has done nothing new.
                new[name] = added * max(0, 1 - (before * (1 - past) / (after * past)) ** 0.5) ** 2
            elif signal.kind in _EPISODES or name in _RUNS:
                new[name] = added * after / (before + after)
        is_outdated[place] = sum(new.values()) > needed
    return is_outdated


def _events_of(graph: Graph, nodes: Array) -> list[Array]:
    """The positions of each node's events, from one pass over them all."""
    place = np.full(graph.num_nodes + 1, -1, np.int32)  # The last entry is for an unknown party.
    place[nodes] = np.arange(len(nodes))
    owners = place[graph.event_ends] if len(nodes) else np.empty((2, 0), np.int32)
    end, events = np.nonzero(owners >= 0)
    order = owners[end, events].argsort()
    counts = np.bincount(owners[end, events], minlength=len(nodes))
    return np.split(events[order], counts.cumsum())[:-1]
