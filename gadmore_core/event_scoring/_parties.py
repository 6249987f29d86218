"""What the evidence on nodes says of their events, so that the two cannot disagree."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from data_contracts.graph import Array
from gadmore_core.event_scoring._export import TYPICAL, Export
from gadmore_core.event_scoring._signals import EventSignal
from gadmore_core.evidence import Signal
from gadmore_core.findings import Rings, Standings
from gadmore_core.learning import levels
from gadmore_core.scoring.assessment import Assessment

_SURPRISE_OF_A_FLAG = 3.0
_MANY_EVENTS = 100
# The rows behind a node's evidence are looked up for so many of the highest nodes, if the node has
# this share of what it takes to be flagged and the signal adds that share.
_MAX_NODES, _LEAST_SCORE, _LEAST_ADDED = 20_000, 0.3, 0.03
_BY_KIND = {"flow": "a flow", "timing": "an episode", "change": "an episode", "amounts": "a sum"}
_HABIT = "a habit"
_BY_INPUT = dict.fromkeys(("total sent", "total received", "small amounts"), _HABIT)


def party_signals(export: Export, standings: Standings) -> Iterator[EventSignal]:
    """The scores of an event's two ends, their ring, and the findings that cite the event."""
    assessment, rings = standings.assessment, standings.rings
    above = (assessment.scores - assessment.median) / (assessment.flag_line - assessment.median)
    counts = np.bincount(export.graph.event_ends.ravel() + 1, minlength=len(above) + 1)[1:]
    by_node = levels(_SURPRISE_OF_A_FLAG * np.maximum(above, 0) * _spread_over(counts))
    ends = [np.append(by_node, TYPICAL)[end] for end in export.graph.event_ends]

    def suspect(end: int) -> EventSignal:
        def sentence(event: int) -> str:
            node = export.ends(event)[end]
            how = "is flagged" if above[node] > 1 else "scores high"
            return f"Its {export.records.end_nouns[end]}, {export.name(node)}, {how}"

        summary = f"its {export.records.end_nouns[end]} scores high"
        return EventSignal(("source", "target")[end], ends[end], summary, sentence)

    yield from map(suspect, (0, 1))
    both = "both of its ends score high"
    yield EventSignal("both ends", np.minimum(*ends), both, lambda _: None)
    if rings.number.any():
        yield _within_rings(export, rings, counts)
    yield from _behind_evidence(export, assessment, above, counts)


def _spread_over(num_events: Any) -> Any:
    """How much of what is known of many events together holds for any one of them."""
    return (1 + num_events / _MANY_EVENTS) ** -0.5


def _within_rings(export: Export, rings: Rings, counts: Array) -> EventSignal:
    source, target = export.graph.event_ends
    ring, steps = np.append(rings.number, 0), np.full(export.num_events, TYPICAL)
    own = np.flatnonzero((ring > 0)[source])
    own = own[(ring[source[own]] == ring[target[own]]) & (source[own] != target[own])]
    steps[own] = levels(
        _SURPRISE_OF_A_FLAG * _spread_over(np.minimum(counts[source[own]], counts[target[own]]))
    )

    def sentence(event: int) -> str:
        number = ring[source[event]]
        return f"Lies within ring {number}, which has {rings.members[number]:,} members"

    return EventSignal("ring", steps, "within a ring", sentence)


def _behind_evidence(
    export: Export, assessment: Assessment, above: Array, counts: Array
) -> Iterator[EventSignal]:
    """An event has as much as the nodes' signals that cite it added to those nodes' scores."""
    evidence, margin = assessment.evidence, assessment.flag_line - assessment.median
    assert evidence is not None
    place = max(len(above) - _MAX_NODES - 1, 0)
    suspects = np.flatnonzero(above > max(_LEAST_SCORE, np.partition(above, place)[place]))
    # Verdicts may have excused some of a node's evidence.
    zero_shot = sum(added[suspects] for added in assessment.contributions.values())
    standing = np.minimum(assessment.scores[suspects] / np.maximum(zero_shot, 1e-9), 1)
    inputs, groups = evidence.inputs(), dict[str, _Citations]()
    for signal in map(evidence.signals.__getitem__, evidence.behaviour):
        name = signal.weighed_as
        added = standing * assessment.contributions[name][suspects] / margin
        group = _BY_INPUT.get(name) or _BY_KIND.get(signal.kind, _HABIT)
        # A habit is measured on most of a node's events, so a hub's would come to nothing in each.
        reaching = added * (_spread_over(counts[suspects]) if group == _HABIT else 1)
        kept = (reaching > _LEAST_ADDED) & (signal.surprise[suspects] >= inputs[name][suspects])
        groups.setdefault(group, _Citations(export)).add(signal, suspects[kept], added[kept])
    return (cited.signal(f"behind {group}") for group, cited in groups.items() if cited.findings)


class _Citations:
    """Findings about nodes, each with the events that it cites."""

    def __init__(self, export: Export) -> None:
        self._export = export
        self.findings: list[tuple[Signal, int]] = []
        self._added: list[float] = []
        self._events: list[Array] = []

    def add(self, signal: Signal, nodes: Array, added: Array) -> None:
        for node, own in zip(nodes.tolist(), added.tolist(), strict=True):
            events = signal.events(node)
            if (each := own * _spread_over(len(events))) > _LEAST_ADDED / 2:
                self.findings.append((signal, node))
                self._events.append(events)
                self._added.append(each)

    def signal(self, name: str) -> EventSignal:
        export, sizes = self._export, list(map(len, self._events))
        finding = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
        events, added = (
            np.concatenate(self._events),
            np.array(self._added, np.float32),
        )
        node = np.array([node for _, node in self.findings])[finding]
        # A chain's finding cites all of the chain, but only an event's own two ends speak for it.
        is_own = [end[events] == node for end in export.graph.event_ends]
        kept = is_own[0] | is_own[1]
        finding, events = finding[kept], events[kept]
        total = np.zeros(export.num_events, np.float32)
        np.add.at(total, events, added[finding])
        strongest = np.zeros(export.num_events, np.int32)
        order = added[finding].argsort(kind="stable")
        strongest[events[order]] = finding[order]
        said: dict[int, str | None] = {}

        def sentence(event: int) -> str | None:
            if (own := int(strongest[event])) not in said:
                signal, node = self.findings[own]
                (phrase,) = signal.phrases(np.array([node]))
                said[own] = phrase and f"Is evidence on {export.name(node)}: {phrase}"
            return said[own]

        summary = "part of the evidence on one of its ends"
        return EventSignal(name, levels(2 * _SURPRISE_OF_A_FLAG * total), summary, sentence)
