"""The field's usual recipe for injected anomalies (Ding et al. 2019; Liu et al. 2021)."""

import numpy as np

from data_contracts.graph import Graph, LabelledGraph

_CLIQUE_SIZE = 15
_DONOR_CANDIDATES = 50


def inject_anomalies(graph: Graph, num_cliques: int, rng: np.random.Generator) -> LabelledGraph:
    """Join random nodes into cliques of 15, and give as many others a distant node's features."""
    chosen = rng.choice(graph.num_nodes, (2, num_cliques, _CLIQUE_SIZE), replace=False)
    cliques, swapped = chosen[0], chosen[1].ravel()

    first, second = np.triu_indices(_CLIQUE_SIZE, k=1)
    clique_edges = np.stack([cliques[:, first].ravel(), cliques[:, second].ravel()])

    candidates = rng.integers(graph.num_nodes, size=(len(swapped), _DONOR_CANDIDATES))
    difference = graph.x[candidates.ravel()] - graph.x[swapped.repeat(_DONOR_CANDIDATES)]
    distance = (difference * difference).sum(axis=1).reshape(candidates.shape)
    donor = np.arange(graph.num_nodes)
    donor[swapped] = candidates[np.arange(len(swapped)), distance.argmax(axis=1)]

    labels = np.zeros(graph.num_nodes, dtype=bool)
    labels[chosen] = True
    edge_index = np.hstack([graph.edge_index, clique_edges])
    return LabelledGraph(Graph(x=graph.x[donor], edge_index=edge_index), labels)
