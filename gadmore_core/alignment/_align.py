"""From a graph of any width to the model's input: aligned columns at each hop."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from threadpoolctl import threadpool_limits

from data_contracts.graph import Array, Graph, Matrix
from gadmore_core.adjacency import (
    reciprocal_or_zero,
    symmetrically_normalised,
    undirected_adjacency,
    without_loops,
)
from gadmore_core.alignment._laplacian_score import smoothest_columns
from gadmore_core.alignment._settings import AlignmentSettings
from gadmore_core.features import dense, stored_by_density
from gadmore_core.geometry import round_trip_scale
from gadmore_core.paper_options import PaperOptions
from gadmore_core.principal_components import leading_columns, principal_components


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
    # A self-loop says nothing about agreement with neighbours, so equation 4 leaves loops out.
    between_neighbours = symmetrically_normalised(without_loops(adjacency))
    hops = [_aligned_columns(graph.x, between_neighbours, settings, options)]

    if options.add_self_loops:
        adjacency = adjacency + sparse.eye_array(graph.num_nodes, dtype=np.float32, format="csr")
    operator = symmetrically_normalised(adjacency)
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
    x = stored_by_density(features)
    base_scale = np.ones(x.shape[0])
    if options.divide_by_row_sum:
        base_scale = reciprocal_or_zero(x.sum(axis=1))
    if settings.plain_pca:
        return leading_columns(x, base_scale, settings.num_columns).astype(np.float32)
    squared_norms = torch.from_numpy((x * x).sum(axis=1) * base_scale**2)
    view_scales = {
        curvature: round_trip_scale(squared_norms, squared_norms.new_tensor(curvature)).numpy()
        for curvature, _ in settings.views
    }

    def columns_of(curvature: float, share: int) -> Array:
        row_scale = base_scale * view_scales[curvature]
        candidates = _candidates(x, row_scale, share * settings.candidates_per_column)
        return smoothest_columns(candidates, normalised_adjacency, share)

    # One view's products are too small to share between cores, so each core takes whole views.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(torch.get_num_threads()) as pool:
        chosen = list(pool.map(columns_of, *zip(*settings.views, strict=True)))
    return np.concatenate(chosen, axis=1, dtype=np.float32)


def _candidates(x: Matrix, row_scale: Array, count: int) -> Array:
    """A view that is already narrow skips PCA and stays uncentred, as in the authors' release."""
    if x.shape[1] > count:
        return principal_components(x, row_scale, count)
    return row_scale[:, None] * dense(x)
