"""Why a node has its score: a sentence for each kind of evidence that adds much to it."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from data_contracts.graph import Array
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


class Reasons:
    """Puts the largest parts of each node's score into words."""

    def __init__(self, assessment: Assessment, rings: Rings) -> None:
        self._assessment, self._rings = assessment, rings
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
        parts = np.stack([part[nodes] for part in self._parts.values()], axis=1)
        order = np.argsort(-parts, axis=1, kind="stable")[:, :_MAX_KINDS]
        # What verdicts added must not crowd out the facts that a reviewer needs to see.
        rivals = parts * [_LEARNED_RIVALRY if kind == LEARNED else 1 for kind in self._parts]
        named = (parts > 0) & (parts >= _MIN_SHARE_OF_LARGEST * rivals.max(axis=1, keepdims=True))
        named &= self._stands_out[nodes, None]
        phrases = np.full(parts.shape, "", dtype=object)
        for position, kind in enumerate(self._parts):
            rows = np.flatnonzero(named[:, position] & (order == position).any(axis=1))
            if len(rows):
                found = self._phrases(kind, nodes[rows])
                phrases[rows, position] = [phrase or SUMMARIES[kind] for phrase in found]
        chosen = np.take_along_axis(phrases, order, axis=1)
        return [" ".join(map(_sentence, _without_echoes(row))) or NOTHING for row in chosen]

    def _phrases(self, kind: str, nodes: Array) -> Sequence[str | None]:
        """For each node, the phrase of the kind's signal that added most to its score."""
        evidence, learned = self._assessment.evidence, self._assessment.learned
        if kind == LEARNED and learned and learned.phrases:
            return learned.phrases(nodes)
        # The evidence outlives a round of learning, which mostly explains the same nodes again.
        said = evidence.said.setdefault(kind, {}) if evidence else {}
        new = np.array([node for node in nodes.tolist() if node not in said], np.int64)
        said.update(zip(new.tolist(), self._strongest(kind, new), strict=True))
        phrases = [said[node] for node in nodes.tolist()]
        if kind == "groups":
            return [self._ring(node) or phrase for node, phrase in zip(nodes, phrases, strict=True)]
        return phrases

    def _strongest(self, kind: str, nodes: Array) -> list[str | None]:
        evidence, phrases = self._assessment.evidence, np.full(len(nodes), None, dtype=object)
        if signals := evidence.of_kind(kind) if evidence else []:
            added = [self._assessment.contributions[signal.weighed_as][nodes] for signal in signals]
            # Signals that share an input add the same, and the most surprising of them set it.
            surprises = np.nan_to_num([signal.surprise[nodes] for signal in signals])
            strongest = np.lexsort((surprises, np.where(surprises > 0, added, -np.inf)), axis=0)[-1]
            for position in np.unique(strongest):
                own = strongest == position
                phrases[own] = signals[position].phrases(nodes[own])
        return phrases.tolist()

    def _ring(self, node: int) -> str | None:
        """A dense ring says more than the signal that found it."""
        ring, evidence = self._rings.number[node], self._assessment.evidence
        members, links = self._rings.members[ring], self._rings.links[ring]
        if not (ring and links > members and evidence):
            return None
        pairs = members * (members - 1) // 2
        possible = f" of {pairs:,} possible" if evidence.triangles[node] else ""
        return f"is in a group of {members:,} with {links:,}{possible} links"


def _sentence(phrase: str) -> str:
    return f"{phrase[0].upper()}{phrase[1:]}."


def _without_echoes(phrases: Iterable[str]) -> Iterable[str]:
    """After 143 senders, 143 neighbours adds nothing."""
    said = ""
    for phrase in filter(None, phrases):
        echo = _NEIGHBOURS.match(phrase)
        if not (echo and f" {echo[1]} " in said):
            yield phrase
        said += f" {phrase}"
