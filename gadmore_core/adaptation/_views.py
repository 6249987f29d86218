"""What the learners look at: a node's own features, its surroundings, or everything."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.column_statistics import quantiles
from gadmore_core.evidence import Edges
from gadmore_core.parallel import in_parallel
from gadmore_core.sparse_products import product

_FAR_HOPS = 6


class Views(NamedTuple):
    """Each is `[num_nodes, columns]`, and every column holds centred quantiles."""

    own: Array
    surroundings: Array
    features: Array  # own, and averaged over one and two hops
    everything: Array  # those, and the evidence


def views_of(coordinates: Array, signals: Array, adjacency: sparse.csr_array) -> Views:
    edges = Edges(adjacency)
    own = _ranked(coordinates)
    clustering = (
        edges.sum_at_nodes(edges.triangles) * edges.inverse_degree / np.maximum(edges.degree - 1, 1)
    )
    bridges = edges.sum_at_nodes(edges.triangles == 0)
    evidence = _ranked(np.column_stack([signals, clustering, bridges]))

    def smoothed(values: Array) -> Array:
        return (product(adjacency, values) + values) / (edges.degree[:, None] + 1).astype(
            np.float32
        )

    near = smoothed(own)
    far = second = smoothed(near)
    for _ in range(_FAR_HOPS - 2):
        far = smoothed(far)
    neighbours = edges.neighbour_mean(own)
    around = (neighbours, edges.neighbour_mean(neighbours), far, smoothed(evidence))
    everything = np.hstack([own, _ranked(near), _ranked(second), evidence])
    features = everything[:, : 3 * own.shape[1]]
    return Views(own, np.hstack([_ranked(part) for part in around]), features, everything)


def _ranked(columns: Array) -> Array:
    ranked = in_parallel(lambda column: (quantiles(column) - 0.5).astype(np.float32), columns.T)
    return np.stack(ranked, axis=1)
