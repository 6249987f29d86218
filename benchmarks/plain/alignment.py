"""Section IV-A on dense features, with scikit-learn's PCA."""

import numpy as np
import torch
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from benchmarks.plain.manifold import Manifold
from data_contracts.graph import Array, Graph
from gadmore_core.paper.alignment import AlignedGraph, AlignmentSettings
from gadmore_core.paper.options import PaperOptions


def align(
    graph: Graph, settings: AlignmentSettings, options: PaperOptions, svd_solver: str = "auto"
) -> AlignedGraph:
    """`svd_solver="full"` is exact, for tests. The default is approximate on wide features."""
    x = graph.x.toarray() if isinstance(graph.x, sparse.csr_array) else graph.x
    if options.divide_by_row_sum:
        sums = x.sum(axis=1, keepdims=True)
        x = x / np.where(sums == 0, np.inf, sums)
    identity = sparse.eye_array(graph.num_nodes)
    adjacency = sparse.coo_array((np.ones(graph.num_edges), graph.edge_index), identity.shape)
    adjacency = (adjacency + adjacency.T).sign()
    laplacian = identity - _normalised(adjacency - adjacency * identity)

    chosen = []
    for curvature, share in settings.views:
        view = x
        if curvature != 0:
            manifold = Manifold(torch.tensor(curvature))
            view = manifold.log0(manifold.exp0(torch.from_numpy(x))).numpy()
        count = share * settings.candidates_per_column
        if view.shape[1] > count:
            view = PCA(count, svd_solver=svd_solver, random_state=0).fit_transform(view)
        chosen.append(_smoothest(view, laplacian, share))

    operator = _normalised(adjacency + identity if options.add_self_loops else adjacency)
    hops = [np.concatenate(chosen, axis=1)]
    for _ in range(settings.num_hops):
        hops.append(operator @ hops[-1])
    return AlignedGraph(np.stack(hops, axis=1).astype(np.float32), operator.astype(np.float32))


def _normalised(adjacency: sparse.sparray) -> sparse.csr_array:
    degree = adjacency.sum(axis=1)
    scale = sparse.diags_array(np.where(degree == 0, np.inf, degree) ** -0.5)
    return sparse.csr_array(scale @ adjacency @ scale)


def _smoothest(view: Array, laplacian: sparse.csr_array, count: int) -> Array:
    standardised = StandardScaler().fit_transform(view)
    scores = (standardised * (laplacian @ standardised)).sum(axis=0)  # equation 4
    kept = view[:, np.argsort(scores)[:count]]
    return np.pad(kept, ((0, 0), (0, count - kept.shape[1])))
