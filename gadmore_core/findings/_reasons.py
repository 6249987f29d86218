"""Why a node has its score: a sentence for each kind of evidence that adds much to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import NOBODY
from gadmore_core.evidence import Signal
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings._rings import Rings
from gadmore_core.scoring.assessment import LEARNED, Assessment

NOTHING = "nothing unusual"
SUMMARIES = {
    "reconstruction": "the model reconstructs its features and links badly",
    "neighbours": "unlike its neighbours",
    "attributes": "unusual attributes",
    "groups": "in an unexpectedly dense group",
    "connectivity": "an unusual number of neighbours",
    "lockstep": "far more like some others than is usual",
    "activity": "unusual activity",
    "amounts": "unusual amounts",
    "timing": "a burst of activity",
    "flow": "passes money on",
    "life_cycle": "new, short-lived or suddenly awake",
    "change": "departs from its own habits",
    "reputation": "unusual ratings",
    "identifiers": "shares identifiers with others",
    LEARNED: "resembles the reviewed anomalies",
    "whole": "scores high under a model that cannot say why",
}

_NEIGHBOURS = re.compile(r"has ([\d,]+) neighbours, against")
_MAX_KINDS = 3
_MIN_SHARE_OF_LARGEST = 0.25
_LEARNED_RIVALRY = 0.4


class Statement(NamedTuple):
    """One sentence of a reason."""

    kind: str
    text: str


class Reasons:
    """Puts the largest parts of each node's score into words."""

    def __init__(self, assessment: Assessment, rings: Rings) -> None:
        self.assessment, self.rings = assessment, rings
        self._parts = assessment.parts or {"whole": assessment.scores - assessment.median}
        self._stands_out = assessment.scores > assessment.median

    def brief(self) -> tuple[list[str], Array]:
        """The few possible phrases, and for every node the position of its largest part's."""
        leading, largest = np.zeros((2, len(self._stands_out)))
        for position, part in enumerate(self._parts.values(), start=1):
            leading[part > largest] = position
            largest = np.maximum(largest, part)
        phrases = [NOTHING, *(SUMMARIES[kind] for kind in self._parts)]
        return phrases, (leading * self._stands_out).astype(np.int64)

    def full(self, nodes: Array) -> list[str]:
        """With the facts, the largest part first."""
        return [" ".join(one.text for one in own) or NOTHING for own in self.statements(nodes)]

    def statements(self, nodes: Array) -> list[list[Statement]]:
        """The sentences of each node's reason. A node that does not stand out has none."""
        kinds = list(self._parts)
        parts = np.stack([part[nodes] for part in self._parts.values()], axis=1)
        order = np.argsort(-parts, axis=1, kind="stable")[:, :_MAX_KINDS]
        phrases = np.full(parts.shape, "", dtype=object)
        for position, (kind, adds) in enumerate(self.adding_much(nodes).items()):
            rows = np.flatnonzero(adds & (order == position).any(axis=1))
            if len(rows):
                found = self._phrases(kind, nodes[rows])
                phrases[rows, position] = [phrase or SUMMARIES[kind] for phrase in found]
        return [
            list(_without_echoes((kinds[at], own[at]) for at in places))
            for own, places in zip(phrases.tolist(), order.tolist(), strict=True)
        ]

    def adding_much(self, nodes: Array | slice) -> dict[str, Array]:
        """For each kind of evidence, to which of these nodes it adds enough to be named."""
        parts = {kind: part[nodes] for kind, part in self._parts.items()}
        # What verdicts added must not crowd out the facts that a reviewer needs to see.
        rivals = (_LEARNED_RIVALRY * own if kind == LEARNED else own for kind, own in parts.items())
        least = _MIN_SHARE_OF_LARGEST * reduce(np.maximum, rivals)
        stands_out = self._stands_out[nodes]
        return {kind: (own > 0) & (own >= least) & stands_out for kind, own in parts.items()}

    def cited(self, kind: str, node: int, analysed: AnalysedGraph) -> Array:
        """The positions of the events that a node's sentence of this kind speaks of."""
        if kind == "groups" and self._ring(node):
            ring = np.flatnonzero(self.rings.number == self.rings.number[node])
            own = analysed.links_of(node)
            return own[np.isin(analysed.graph.event_ends[:, own], [*ring, NOBODY]).all(axis=0)]
        for signal, _ in self._strongest(kind, np.array([node])):
            return signal.events(node)
        return np.empty(0, np.int64)

    def _phrases(self, kind: str, nodes: Array) -> Sequence[str | None]:
        """For each node, the phrase of the kind's signal that added most to its score."""
        evidence, learned = self.assessment.evidence, self.assessment.learned
        if kind == LEARNED and learned and learned.phrases:
            return learned.phrases(nodes)
        # The evidence outlives a round of learning, which mostly explains the same nodes again.
        said = evidence.said.setdefault(kind, {}) if evidence else {}
        new = np.array([node for node in nodes.tolist() if node not in said], np.int64)
        found = np.full(len(new), None, dtype=object)
        for signal, own in self._strongest(kind, new):
            found[own] = signal.phrases(new[own])
        said.update(zip(new.tolist(), found.tolist(), strict=True))
        phrases = [said[node] for node in nodes.tolist()]
        if kind == "groups":
            return [self._ring(node) or phrase for node, phrase in zip(nodes, phrases, strict=True)]
        return phrases

    def _strongest(self, kind: str, nodes: Array) -> Iterator[tuple[Signal, Array]]:
        """The signals of a kind, each with the nodes to whose scores it added most."""
        evidence = self.assessment.evidence
        if signals := evidence.of_kind(kind) if evidence else []:
            added = [self.assessment.contributions[signal.weighed_as][nodes] for signal in signals]
            # Signals that share an input add the same, and the most surprising of them set it.
            surprises = np.nan_to_num([signal.surprise[nodes] for signal in signals])
            strongest = np.lexsort((surprises, np.where(surprises > 0, added, -np.inf)), axis=0)[-1]
            for position in np.unique(strongest):
                yield signals[position], strongest == position

    def _ring(self, node: int) -> str | None:
        """A dense ring says more than the signal that found it."""
        ring, evidence = self.rings.number[node], self.assessment.evidence
        members, links = self.rings.members[ring], self.rings.links[ring]
        if not (ring and links > members and evidence):
            return None
        pairs = members * (members - 1) // 2
        possible = f" of {pairs:,} possible" if evidence.triangles[node] else ""
        return f"is in a group of {members:,} with {links:,}{possible} links"


def sentence(phrase: str) -> str:
    """A signal's phrase with a capital and a full stop."""
    return f"{phrase[0].upper()}{phrase[1:]}."


def _without_echoes(phrases: Iterable[tuple[str, str]]) -> Iterator[Statement]:
    """From kinds with their phrases. After 143 senders, 143 neighbours adds nothing."""
    said = ""
    for kind, phrase in phrases:
        echo = _NEIGHBOURS.match(phrase)
        if phrase and not (echo and f" {echo[1]} " in said):
            yield Statement(kind, sentence(phrase))
        said += f" {phrase}"
