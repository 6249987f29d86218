"""All the signals of a graph that need no trained weights."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Matrix
from gadmore_core.evidence._attributes import attribute_signals
from gadmore_core.evidence._connectivity import connectivity_signals
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._groups import group_signals
from gadmore_core.evidence._listed_edges import ListedEdges
from gadmore_core.evidence._neighbours import compared_shares, neighbour_signals
from gadmore_core.evidence._profiles import profiles_of
from gadmore_core.evidence._reconstruction import RECONSTRUCTION_SIGNAL
from gadmore_core.evidence._signals import SIGNALS, calibrated, centre_and_spread, value_in_units
from gadmore_core.features import for_all_nodes
from gadmore_core.numerics.parallel import both, one_blas_thread, over_blocks


@dataclass(frozen=True)
class Measurements:
    """What `measure_evidence` finds in one graph."""

    signals: dict[str, Array]  # each [num_nodes], calibrated
    values: dict[str, Array]  # the same in the user's units, if they were asked for
    traits: Array  # the statistics of `LINK_TRAITS`, which say what sort of graph this is
    spreads: Array  # [signals], the unit of those that have a least one in exports, and otherwise 1
    triangles: Array  # [num_nodes]
    # [num_nodes, signals], true where a node lacks a signal. None if all nodes have attributes.
    unmeasured: Array | None


@one_blas_thread()
def measure_evidence(
    x: Matrix,
    adjacency: sparse.csr_array,
    listed: Array | None = None,
    *,
    in_full: bool = True,
) -> Measurements:
    """`adjacency` is symmetric, 0/1 and without loops.

    Scoring does not need the values, so only `in_full` keeps them.

    If only some nodes have attributes, `listed` marks them, and `x` holds only their rows.
    """
    edges = Edges(adjacency)
    # Triangles are counted on one core, so that is done meanwhile.
    profiles, _ = both(lambda: profiles_of(x), lambda: edges.in_triangles)
    are_words, components = profiles.are_words, profiles.components
    own, rank = attribute_signals(profiles), components.any(axis=0).sum()
    del profiles  # its arrays are as large as the features, or half that
    own = {name: for_all_nodes(values, listed) for name, values in own.items()}
    components = for_all_nodes(components, listed, fill=0)
    listed_edges = ListedEdges(edges, listed)
    among_neighbours, likeness = neighbour_signals(listed_edges, components)
    del components
    raw = among_neighbours | own | group_signals(edges, likeness) | connectivity_signals(edges)
    traits = [
        float(are_words),
        np.log1p(rank),
        likeness.homophily,
        np.median(raw["degree"]),
        np.log(centre_and_spread("loose_ring", raw["loose_ring"])[1]),  # how common rings are
    ]
    names = list(raw)
    spreads = np.ones(len(SIGNALS), np.float32)
    for index, (name, signal) in enumerate(SIGNALS.items()):
        if signal.min_spread_in_exports:
            spreads[index] = centre_and_spread(name, raw[name])[1]
    blocks = over_blocks(
        lambda some: {name: calibrated(name, raw[name]) for name in names[some]},
        len(names),
        edges.num_nodes,
    )
    signals = {name: values for block in blocks for name, values in block.items()}
    if listed is not None:
        # A comparison with 1 neighbour in 20 says little about the neighbourhood, either way.
        for name, share in compared_shares(listed_edges).items():
            signals[name] *= share
    triangles = edges.sum_at_nodes(edges.triangles) / 2
    unmeasured = None if listed is None else _unmeasured(raw)
    values = {name: value_in_units(name, raw[name]) for name in raw} if in_full else {}
    return Measurements(
        signals,
        values,
        np.array(traits, dtype=np.float32),
        spreads,
        triangles,
        unmeasured,
    )


def _unmeasured(raw: dict[str, Array]) -> Array:
    # The reconstruction model also compares a node with its neighbours, so it needs the same rows.
    raw = raw | {RECONSTRUCTION_SIGNAL: raw["unlike_neighbours"]}
    return np.stack([np.isnan(raw[name]) for name in SIGNALS], axis=1)
