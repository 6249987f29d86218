"""The signals of links and attributes as columns of the evidence table, each with its phrase."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from data_contracts.graph import Array
from data_contracts.wording import counted
from gadmore_core.evidence._attribute_phrases import ColumnPhrases, WordPhrases, feature_phrases
from gadmore_core.evidence._signals import SIGNALS
from gadmore_core.evidence._table import Signal
from gadmore_core.evidence.analysed_graph import AnalysedGraph

_Phrases = Callable[[Array], Sequence[str | None]]


def structural_signals(
    analysed: AnalysedGraph, surprises: Array, values: Mapping[str, Array], triangles: Array
) -> list[Signal]:
    """`surprises` is `[num_nodes, signals]`, and `values` has those that were kept, by name."""
    words = _Words(analysed, triangles)
    # A signal without a phrase of its own takes its kind's.
    phrases: dict[str, _Phrases] = {
        "reconstruction": _each(lambda _: None),
        "neighbours": lambda nodes: words.attributes.against_neighbours(nodes),
        "attributes": lambda nodes: words.attributes.own(nodes),
        "groups": _each(words.links_among_neighbours),
        "block": _each(lambda _: "shares several unexpected neighbours with other nodes"),
        "near_copies": _each(lambda _: "has nearly the same attributes as its neighbours"),
        "like_second_neighbours": _each(
            lambda _: "has nearly the same attributes as the nodes that share its neighbours"
        ),
        "degree": _each(partial(words.neighbours, prefer_contrast=False)),
        "degree_among_neighbours": _each(partial(words.neighbours, prefer_contrast=True)),
    }
    return [
        Signal(
            name=name,
            kind=signal.kind,
            weighed_as=name,
            surprise=surprise,
            value=values.get(name),
            phrases=phrases.get(name) or phrases[signal.kind],
            events=_no_events if signal.kind == "attributes" else analysed.links_of,
        )
        for (name, signal), surprise in zip(SIGNALS.items(), surprises.T, strict=True)
    ]


def _each(phrase: Callable[[int], str | None]) -> _Phrases:
    return lambda nodes: list(map(phrase, nodes))


def _no_events(_: int) -> Array:
    return np.empty(0, dtype=np.int64)


class _Words:
    """What the phrases compare a node with. Each is worked out when it is first needed."""

    def __init__(self, analysed: AnalysedGraph, triangles: Array) -> None:
        self._analysed, self._triangles = analysed, triangles
        self._peers, self._degree = analysed.peers, np.diff(analysed.adjacency.indptr)
        self._typical_triangles = self._peers.typical(triangles)

    @cached_property
    def attributes(self) -> WordPhrases | ColumnPhrases:
        return feature_phrases(self._analysed)

    @cached_property
    def _typical_degree(self) -> Callable[[int], float]:
        return self._peers.typical(self._degree.astype(float))

    def links_among_neighbours(self, node: int) -> str | None:
        links, typical = self._triangles[node], self._typical_triangles(node)
        if links <= typical:
            return None
        usual = self._peers.compared(node, f"{typical:,.0f}")
        return f"has {counted(links, 'link')} among its {self._degree[node]:,} neighbours, {usual}"

    def neighbours(self, node: int, prefer_contrast: bool) -> str | None:
        """Its number of neighbours, against either its peers' or its own neighbours'."""
        degree, typical = self._degree[node], self._typical_degree(node)
        if degree == 0:
            return None
        own, adjacency = f"has {counted(degree, 'neighbour')}", self._analysed.adjacency
        if prefer_contrast or degree <= typical:
            theirs = np.sort(self._degree[adjacency.indices[adjacency.indptr[node] :][:degree]])
            median = (theirs[(degree - 1) // 2] + theirs[degree // 2]) / 2
            if degree > median:
                return f"{own}, which themselves have a median of {median:,g}"
        return f"{own}, {self._peers.compared(node, f'{typical:,.0f}')}"
