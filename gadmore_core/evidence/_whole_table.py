"""All of a graph's evidence in one table."""

from collections.abc import Mapping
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
    uncompressed,
)
from gadmore_core.evidence._structural_signals import structural_signals
from gadmore_core.evidence._table import EvidenceTable
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.features import Peers


class LinkEvidence(NamedTuple):
    """What the links and attributes gave, with a model's help."""

    surprises: Array  # [num_nodes, signals], within the whole graph
    values: Mapping[str, Array]  # by signal, those that were kept
    spreads: Array  # [signals], as in `Measurements`
    traits: Array
    triangles: Array  # [num_nodes]


def evidence_table(
    analysed: AnalysedGraph, links: LinkEvidence, settings: EvidenceSettings
) -> EvidenceTable:
    """Judge the evidence of `links` among each node's peers, and add lockstep and behaviour."""
    surprises = among_peers(links.surprises, analysed.peers)
    behaviour = analysed.behaviour(settings)
    if behaviour.signals:
        surprises = _for_an_export(surprises, links.spreads, analysed.peers)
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
        histories=behaviour.histories,
    )


def _for_an_export(surprises: Array, spreads: Array, peers: Peers) -> Array:
    """Exports have far more ties and far heavier tails than curated matrices."""
    columns = []
    for own, spread, signal in zip(surprises.T, spreads, SIGNALS.values(), strict=True):
        if spread < signal.min_spread_in_exports:
            own = compressed(uncompressed(own) * spread / signal.min_spread_in_exports)
        columns.append(peers.each(tempered, own, np.float32))
    return np.stack(columns).T
