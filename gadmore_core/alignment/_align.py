"""From a graph of any width to the model's input: aligned columns at each hop."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse

from data_contracts.graph import Array, Graph, Matrix
from gadmore_core.adjacency import (
    reciprocal_or_zero,
    symmetrically_normalised,
    undirected_adjacency,
)
from gadmore_core.alignment._laplacian_score import smoothest_columns
from gadmore_core.alignment._principal_components import principal_components
from gadmore_core.alignment._settings import AlignmentSettings
from gadmore_core.geometry import round_trip_scale
from gadmore_core.paper_options import PaperOptions

_MAX_SPARSE_DENSITY = 0.2


@dataclass(frozen=True)
class AlignedGraph:
    hops: Array  # [num_nodes, num_hops + 1, num_columns], float32; hop 0 is the aligned X
    operator: sparse.csr_array  # [num_nodes, num_nodes], the normalised adjacency between hops

    @property
    def num_nodes(self) -> int:
        return len(self.hops)


def align(
    graph: Graph, settings: AlignmentSettings, options: PaperOptions | None = None
) -> AlignedGraph:
    """Lines 3 and 4 of the paper's algorithm 1. It is fitted on this graph alone."""
    options = options or PaperOptions()
    adjacency = undirected_adjacency(graph)
    operator = symmetrically_normalised(adjacency)
    hops = [_aligned_columns(graph.x, operator, settings, options)]

    if options.add_self_loops:
        loops = sparse.eye_array(graph.num_nodes, dtype=np.float32, format="csr")
        operator = symmetrically_normalised(adjacency + loops)
    for _ in range(settings.num_hops):
        hops.append(operator @ hops[-1])
    return AlignedGraph(np.stack(hops, axis=1), operator)


def _aligned_columns(
    features: Matrix,
    normalised_adjacency: sparse.csr_array,
    settings: AlignmentSettings,
    options: PaperOptions,
) -> Array:
    # A view only rescales the rows, so all views share one matrix, sparse or dense.
    x = _stored_by_density(features)
    base_scale = np.ones(x.shape[0])
    if options.divide_by_row_sum:
        base_scale = reciprocal_or_zero(x.sum(axis=1))
    squared_norms = torch.from_numpy((x * x).sum(axis=1) * base_scale**2)

    chosen = []
    for curvature, share in settings.views:
        k = squared_norms.new_tensor(curvature)
        row_scale = base_scale * round_trip_scale(squared_norms, k).numpy()
        candidates = _candidates(x, row_scale, share * settings.candidates_per_column)
        chosen.append(smoothest_columns(candidates, normalised_adjacency, share))
    return np.concatenate(chosen, axis=1, dtype=np.float32)


def _candidates(x: Matrix, row_scale: Array, count: int) -> Array:
    """A view that is already narrow skips PCA and stays uncentred, as in the authors' release."""
    if x.shape[1] > count:
        return principal_components(x, row_scale, count)
    return row_scale[:, None] * (x.toarray() if isinstance(x, sparse.csr_array) else x)


def _stored_by_density(x: Matrix) -> Matrix:
    """The float64 form that is fastest to multiply, however the file happened to store it."""
    filled = x.nnz if isinstance(x, sparse.csr_array) else np.count_nonzero(x)
    if filled < _MAX_SPARSE_DENSITY * x.shape[0] * x.shape[1]:
        return sparse.csr_array(x, dtype=np.float64)
    return np.asarray(x.toarray() if isinstance(x, sparse.csr_array) else x, np.float64, order="C")
