"""Why a node has its score: a phrase for each kind of evidence that adds much to it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from data_contracts.graph import Array
from data_contracts.wording import counted
from gadmore_core.findings._attribute_phrases import (
    ColumnPhrases,
    WordPhrases,
    compared,
    feature_phrases,
)
from gadmore_core.findings._rings import Rings
from gadmore_core.methods.subject import Assessment, Subject

NOTHING = "nothing unusual"
SUMMARIES = {
    "reconstruction": "the model reconstructs its features and links badly",
    "neighbours": "unlike its neighbours",
    "attributes": "unusual attributes",
    "groups": "in an unexpectedly dense group",
    "connectivity": "an unusual number of neighbours",
    "activity": "unusual activity",
    "amounts": "unusual amounts",
    "timing": "a burst of edges",
    "flow": "passes amounts on",
    "known_nodes": "resembles the reviewed anomalies",
    "whole": "scores high under a model that cannot say why",
}

_MAX_KINDS = 3
_MIN_SHARE_OF_LARGEST = 0.25


class Reasons:
    def __init__(self, subject: Subject, assessment: Assessment, rings: Rings) -> None:
        self._subject, self._assessment, self._rings = subject, assessment, rings
        self._parts = assessment.parts or {
            "whole": assessment.scores - np.median(assessment.scores)
        }
        self._stands_out = assessment.scores > np.median(assessment.scores)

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
        named = (parts > 0) & (parts >= _MIN_SHARE_OF_LARGEST * parts.max(axis=1, keepdims=True))
        named &= self._stands_out[nodes, None]
        phrases = np.full(parts.shape, "", dtype=object)
        for position, kind in enumerate(self._parts):
            rows = np.flatnonzero(named[:, position] & (order == position).any(axis=1))
            if len(rows):
                found = self._phrases(kind, nodes[rows])
                phrases[rows, position] = [phrase or SUMMARIES[kind] for phrase in found]
        chosen = np.take_along_axis(phrases, order, axis=1)
        return ["; ".join(_without_echoes(row)) or NOTHING for row in chosen]

    def _phrases(self, kind: str, nodes: Array) -> Sequence[str | None]:
        if kind == "attributes":
            return self._features.own(nodes)
        if kind == "neighbours":
            return self._features.against_neighbours(nodes)
        if kind in self._subject.behaviour.parts:
            return self._behaviour(kind, nodes)
        describers: dict[str, Callable[[int], str | None]] = {
            "groups": self._group,
            "connectivity": self._connectivity,
        }
        return list(map(describers.get(kind, lambda _: None), nodes))

    @cached_property
    def _features(self) -> WordPhrases | ColumnPhrases:
        return feature_phrases(self._subject)

    @cached_property
    def _degree(self) -> Array:
        return np.diff(self._subject.adjacency.indptr)

    @cached_property
    def _typical_degree(self) -> Callable[[int], float]:
        return self._subject.peers.typical(self._degree.astype(float))

    @cached_property
    def _typical_triangles(self) -> Callable[[int], float]:
        return self._subject.peers.typical(np.asarray(self._assessment.triangles))

    def _behaviour(self, kind: str, nodes: Array) -> list[str]:
        behaviour = self._subject.behaviour
        strongest = behaviour.strongest[kind][nodes]
        typical = {
            position: self._subject.peers.typical(behaviour.measures[position].value)
            for position in np.unique(strongest)
        }
        phrases = []
        for node, position in zip(nodes, strongest, strict=True):
            phrase, usual = behaviour.measures[position].describe(node, typical[position](node))
            phrases.append(f"{phrase}, {compared(self._subject, node, usual)}" if usual else phrase)
        return phrases

    def _group(self, node: int) -> str | None:
        ring, signals = self._rings.number[node], self._assessment.signals
        members, links = self._rings.members[ring], self._rings.links[ring]
        triangles = np.asarray(self._assessment.triangles)[node]
        if ring and links > members:
            possible = f" of {members * (members - 1) // 2:,} possible" if triangles else ""
            return f"in a group of {members:,} with {links:,}{possible} links"
        if signals["block"][node] > signals["tight_ring"][node] + signals["loose_ring"][node]:
            return "shares several unexpected neighbours with other nodes"
        if triangles <= self._typical_triangles(node):
            return None
        usual = compared(self._subject, node, f"{self._typical_triangles(node):,.0f}")
        return f"{counted(triangles, 'link')} among its {self._degree[node]:,} neighbours, {usual}"

    def _connectivity(self, node: int) -> str | None:
        degree, typical = self._degree[node], self._typical_degree(node)
        signals, adjacency = self._assessment.signals, self._subject.adjacency
        own = counted(degree, "neighbour")
        theirs = self._degree[adjacency.indices[adjacency.indptr[node] :][:degree]]
        by_contrast = signals["degree_among_neighbours"][node] > signals["degree"][node]
        if degree and (by_contrast or degree <= typical):
            theirs.sort()
            median = (theirs[(degree - 1) // 2] + theirs[degree // 2]) / 2
            if degree > median:
                return f"{own}, which themselves have a median of {median:,g}"
        return f"{own}, {compared(self._subject, node, f'{typical:,.0f}')}" if degree else None


def _without_echoes(phrases: Iterable[str]) -> Iterable[str]:
    """After 143 senders, 143 neighbours adds nothing."""
    counts = set()
    for phrase in filter(None, phrases):
        count, _, rest = phrase.partition(" ")
        if not (count in counts and rest.startswith("neighbours, typical")):
            yield phrase
        counts.add(count)
