"""A verdict covers what had happened by its date, and not what the node has done since."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array, Graph
from gadmore_core.evidence import Signal
from gadmore_core.learning._known import KnownNodes
from gadmore_core.scoring.assessment import Assessment

NEW_EVIDENCE = 0.5  # of the flag margin, which the evidence since a verdict must add to outdate it
_LEAST_ADDED = 0.05  # of the flag margin; smaller contributions are not looked into
_LEAST_PAST = 0.1  # of the export's time, which must precede a verdict to show what was cleared
# These are things that a node did once. The other kinds describe what it is, which a reviewer saw.
_EPISODES = ("flow", "timing", "change", "life_cycle")
_RUNS = ("alike amounts", "under a limit", "failed attempts", "rated low")


class Ground(NamedTuple):
    """A signal that adds to one node's score, with the events that it rests on."""

    signal: Signal
    added: float  # as a share of the flag margin
    events: Array
    sizes: Array  # of those events: their amounts, or else 1 each


def grounds_of(graph: Graph, assessment: Assessment, nodes: Array) -> Iterator[list[Ground]]:
    """For each of these nodes, the parts of its score that come from its events."""
    evidence, amount = assessment.evidence, graph.records.amount
    assert evidence is not None
    margin, inputs = assessment.flag_line - assessment.median, evidence.inputs()
    signals = [signal for signal in evidence.signals.values() if signal.kind != "attributes"]
    added = np.stack([assessment.contributions[one.weighed_as][nodes] for one in signals], axis=1)
    # Of the signals that share an input, only the most surprising adds anything.
    loses = np.stack([one.surprise[nodes] < inputs[one.weighed_as][nodes] for one in signals], 1)
    shares = np.where(loses, 0, added / margin)
    for node, own, everything in zip(nodes, shares, _events_of(graph, nodes), strict=True):
        grounds = []
        for place in np.flatnonzero(own >= _LEAST_ADDED):
            signal = signals[place]
            events = signal.events(node) if signal.name in evidence.behaviour else everything
            sizes = np.nan_to_num(amount.values[events]) if amount else np.ones(len(events))
            grounds.append(Ground(signal, own[place], events, sizes))
        yield grounds


def outdated(graph: Graph, zero_shot: Assessment, known: KnownNodes) -> Array:
    """For each verdict, whether it cleared a node that has since gathered enough new evidence."""
    is_outdated = np.zeros(len(known.nodes), bool)
    if known.until is not None:
        cleared = ~known.labels
        nodes, until = known.nodes[cleared], known.until[cleared]
        is_outdated[cleared] = has_new_evidence(graph, zero_shot, nodes, until)
    return is_outdated


def has_new_evidence(graph: Graph, zero_shot: Assessment, nodes: Array, seen: Array) -> Array:
    """Whether each node has gathered half of a flag since its time in `seen`, in seconds."""
    records, has_new = graph.records, np.zeros(len(nodes), bool)
    if not (zero_shot.evidence and records.time and records.time.kind == "date"):
        return has_new
    time, margin = records.time.values, zero_shot.flag_line - zero_shot.median
    start, end = np.nanquantile(time[:: 1 + len(time) // 100_000], (0.001, 1))
    is_high = zero_shot.scores[nodes] > zero_shot.median + NEW_EVIDENCE * margin
    doubtful = np.flatnonzero(is_high & (seen < np.nanmax(time)))

    for place, grounds in zip(doubtful, grounds_of(graph, zero_shot, nodes[doubtful]), strict=True):
        until, new = seen[place], {}
        past = min((until - start) / max(end - start, 1), 1)
        for signal, added, events, sizes in grounds:
            name = signal.weighed_as
            before, after = sizes[time[events] <= until].sum(), sizes[time[events] > until].sum()
            if not after:
                continue
            if past >= _LEAST_PAST:
                # A shop that goes on as it did when it was cleared has done nothing new.
                new[name] = added * max(0, 1 - (before * (1 - past) / (after * past)) ** 0.5) ** 2
            elif signal.kind in _EPISODES or name in _RUNS:
                new[name] = added * after / (before + after)
        has_new[place] = sum(new.values()) > NEW_EVIDENCE
    return has_new


def _events_of(graph: Graph, nodes: Array) -> list[Array]:
    """The positions of each node's events, from one pass over them all."""
    place = np.full(graph.num_nodes + 1, -1, np.int32)  # The last entry is for an unknown party.
    place[nodes] = np.arange(len(nodes))
    owners = place[graph.event_ends] if len(nodes) else np.empty((2, 0), np.int32)
    end, events = np.nonzero(owners >= 0)
    order = owners[end, events].argsort()
    counts = np.bincount(owners[end, events], minlength=len(nodes))
    return np.split(events[order], counts.cumsum())[:-1]
