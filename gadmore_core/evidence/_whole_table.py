"""All of a graph's evidence in one table."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._counterparties import counterparty_signals
from gadmore_core.evidence._rarity import tempered
from gadmore_core.evidence._settings import EvidenceSettings
from gadmore_core.evidence._signals import (
    SIGNALS,
    among_peers,
    compressed,
    median_and_spread,
    uncompressed,
)
from gadmore_core.evidence._structural_signals import structural_signals
from gadmore_core.evidence._table import EvidenceTable
from gadmore_core.evidence.analysed_graph import AnalysedGraph

_LEAST_SPREAD_OF_DEGREES = 0.4  # of their logarithms, as for any count of events


class LinkEvidence(NamedTuple):
    """What the links and attributes gave, with a model's help."""

    surprises: Array  # [num_nodes, signals], within the whole graph
    values: Mapping[str, Array]  # by signal, those that were kept
    traits: Array
    triangles: Array  # [num_nodes]
    attributes: Sequence[Array]


def evidence_table(
    analysed: AnalysedGraph, links: LinkEvidence, settings: EvidenceSettings
) -> EvidenceTable:
    """Judge the evidence of `links` among each node's peers, and add lockstep and behaviour."""
    surprises = among_peers(links.surprises, analysed.peers)
    behaviour = analysed.behaviour(settings)
    if behaviour.signals:
        surprises = _for_an_export(surprises, analysed)
    signals = (
        *structural_signals(analysed, surprises, links.values, links.triangles),
        *counterparty_signals(analysed, settings),
        *behaviour.signals,
    )
    return EvidenceTable(
        signals={signal.name: signal for signal in signals},
        traits=np.append(links.traits, behaviour.traits),
        behaviour=[signal.name for signal in behaviour.signals],
        triangles=links.triangles,
        attributes=links.attributes,
    )


def _for_an_export(surprises: Array, analysed: AnalysedGraph) -> Array:
    """Exports have far heavier tails than curated matrices, and most nodes may have one link."""
    spread = median_and_spread(np.log1p(np.diff(analysed.adjacency.indptr)))[1]
    # Where nearly all degrees are equal, one more neighbour would otherwise look extreme.
    least = SIGNALS["degree"].min_spread
    shrinking = min(1.0, max(spread, least) / _LEAST_SPREAD_OF_DEGREES)
    columns = []
    for own, signal in zip(surprises.T, SIGNALS.values(), strict=True):
        if signal.kind == "connectivity":
            own = compressed(shrinking * uncompressed(own))
        columns.append(analysed.peers.each(tempered, own, np.float32))
    return np.stack(columns).T
