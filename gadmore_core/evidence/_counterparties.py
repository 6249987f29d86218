"""Lockstep in who a node deals with: it has the same counterparties as several others."""

from collections.abc import Iterator

import numpy as np

from data_contracts.graph import Array
from data_contracts.wording import counted, quoted
from gadmore_core.evidence._overlap import overlap_of
from gadmore_core.evidence._settings import EvidenceSettings
from gadmore_core.evidence._table import Signal
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.evidence.measures import Measure, as_signal, judged

# Below these, an overlap is too faint to order the nodes by.
_FAINT_TWINS, _FAINT_REPEATS = 0.03, 0.02


def counterparty_signals(analysed: AnalysedGraph, settings: EvidenceSettings) -> Iterator[Signal]:
    """These need only the links, so every graph has them."""
    adjacency, graph = analysed.adjacency, analysed.graph
    degree = np.diff(adjacency.indptr)
    overlap = overlap_of(adjacency, adjacency, degree, settings)

    def in_common(node: int) -> Array:
        own, theirs = (
            adjacency.indices[adjacency.indptr[one] : adjacency.indptr[one + 1]]
            for one in (node, overlap.closest[node])
        )
        return np.intersect1d(own, theirs, assume_unique=True)

    def describe(node: int, _: float) -> tuple[str, None]:
        shared, others = len(in_common(node)), overlap.company[node] - 1
        what = f"{shared:,} of its {degree[node]:,} counterparties"
        like = f", and overlaps with {counted(others, 'other')} at least half as much"
        return (
            f"shares {what if degree[node] > 1 else 'its only counterparty'} with "
            f"{quoted(graph.node_ids[overlap.closest[node]])}{like if others else ''}",
            None,
        )

    def events(node: int) -> Array:
        own = analysed.links_of(node)
        if overlap.closest[node] < 0:
            return own[:0]
        return own[np.isin(graph.event_ends[:, own], in_common(node)).any(axis=0)]

    # Having the same one counterparty says far less than having the same ten.
    twins = overlap.twins * (degree / (degree + np.float32(1))).astype(np.float32) ** 3
    for name, value, faint in (
        ("same counterparties", twins, _FAINT_TWINS),
        ("shared counterparties", overlap.repeated, _FAINT_REPEATS),
    ):
        measure = Measure(
            name=name,
            value=value,
            describe=describe,
            events=events,
            statistic=np.where(degree > 0, np.log1p(value / faint), np.nan),
            min_spread=0.6,
            partner=overlap.closest,
        )
        yield as_signal(judged(measure, analysed.peers), analysed.peers)
