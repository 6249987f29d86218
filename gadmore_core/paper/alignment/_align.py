"""From a graph of any width to the model's input: aligned columns at each hop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse

from data_contracts.graph import Array, Graph, Matrix
from gadmore_core.features import dense, stored_by_density
from gadmore_core.numerics.adjacency import (
    reciprocal_or_zero,
    symmetrically_normalised,
    undirected_adjacency,
    without_loops,
)
from gadmore_core.numerics.cache_lines import empty_rows
from gadmore_core.numerics.parallel import filled, in_parallel, one_blas_thread, over_blocks
from gadmore_core.numerics.principal_components import leading_columns, principal_components
from gadmore_core.numerics.sparse_products import propagate
from gadmore_core.paper.alignment._laplacian_score import smoothest_first
from gadmore_core.paper.alignment._settings import AlignmentSettings
from gadmore_core.paper.geometry import round_trip_scale
from gadmore_core.paper.options import PaperOptions

_ROUND_OFF = 1e-6
_BLOCK_ROWS = 16384


@dataclass(frozen=True)
class AlignedGraph:
    """A graph in the fixed width that the network takes."""

    hops: Array  # [num_nodes, num_hops + 1, num_columns], float32; hop 0 is the aligned X
    operator: sparse.csr_array  # [num_nodes, num_nodes], the normalised adjacency between hops

    @property
    def num_nodes(self) -> int:
        return len(self.hops)


@one_blas_thread()
def align(
    graph: Graph,
    settings: AlignmentSettings,
    options: PaperOptions | None = None,
    adjacency: sparse.csr_array | None = None,
) -> AlignedGraph:
    """Lines 3 and 4 of the paper's algorithm 1. It is fitted on this graph alone.

    `adjacency` is the graph's without its loops, for a caller who has it already.
    """
    options = options or PaperOptions()
    if adjacency is None:
        adjacency = without_loops(undirected_adjacency(graph))
    # A self-loop says nothing about agreement with neighbours, so equation 4 leaves loops out.
    columns = _aligned_columns(graph.x, adjacency, settings, options)
    depth, width = settings.num_hops + 1, settings.num_columns
    hops = empty_rows(graph.num_nodes, depth * width).reshape(-1, depth, width)
    filled(hops[:, 0], columns.__getitem__)
    del columns

    source, target = graph.edge_index
    loops = np.full(graph.num_nodes, options.add_self_loops, dtype=np.float32)
    loops[source[source == target]] += 1
    operator = symmetrically_normalised(adjacency + sparse.diags_array(loops, format="csr"))
    propagate(operator, hops)
    return AlignedGraph(hops, operator)


def _aligned_columns(
    features: Matrix,
    adjacency: sparse.csr_array,
    settings: AlignmentSettings,
    options: PaperOptions,
) -> Array:
    # A view only rescales the rows, so all views share one matrix, sparse or dense.
    x = stored_by_density(features, np.float32)
    base_scale = np.ones(x.shape[0])
    if options.divide_by_row_sum:
        base_scale = reciprocal_or_zero(x.sum(axis=1, dtype=np.float64))
    if settings.plain_pca:
        return leading_columns(x, base_scale, settings.num_columns).astype(np.float32)
    aligned = empty_rows(x.shape[0], settings.num_columns)
    curvatures, shares = zip(*settings.views, strict=True)
    scales = _view_scales(_squared_norms(x) * base_scale**2, curvatures)
    # A view that rescales all rows alike, as it does those of unit length, has the flat one's axes.
    is_wide = x.shape[1] > shares[0] * settings.candidates_per_column
    like_flat = [
        view
        for view, scale in enumerate(scales)
        if view == 0 or (is_wide and np.ptp(scale) < _ROUND_OFF * abs(scale[0]))
    ]

    def fill(views: list[int]) -> None:
        leader = views[0]
        counts = [shares[view] * settings.candidates_per_column for view in views]
        candidates = _candidates(x, base_scale * scales[leader], counts[0])
        order = smoothest_first(candidates, adjacency)
        for view, count in zip(views, counts, strict=True):
            chosen = order[order < count][: shares[view]]
            own = aligned[:, sum(shares[:view]) :][:, : shares[view]]
            _copy_columns(candidates, chosen, 1 if view == leader else scales[view][0], own)

    in_parallel(
        fill, [like_flat, *([view] for view in range(len(shares)) if view not in like_flat)]
    )
    return aligned


def _copy_columns(source: Array, chosen: Array, factor: float, out: Array) -> None:
    """A view with too few columns is padded."""

    def copy(rows: slice) -> None:
        out[rows, : len(chosen)] = source[rows].take(chosen, axis=1) * np.float32(factor)
        out[rows, len(chosen) :] = 0

    over_blocks(copy, len(out), out.shape[1])


def _view_scales(squared_norms: Array, curvatures: Sequence[float]) -> Array:
    """`[views, num_nodes]`, the factor by which each view multiplies each row."""
    k = torch.tensor(curvatures, dtype=torch.float64)[:, None]
    blocks = torch.from_numpy(squared_norms).split(_BLOCK_ROWS)
    return torch.cat([round_trip_scale(block, k) for block in blocks], dim=1).numpy()


def _squared_norms(x: Matrix) -> Array:
    if isinstance(x, sparse.csr_array):
        return x.power(2).sum(axis=1)
    return np.einsum("ij,ij->i", x, x, dtype=np.float64)


def _candidates(x: Matrix, row_scale: Array, count: int) -> Array:
    """A view that is already narrow skips PCA and stays uncentred, as in the authors' release."""
    if x.shape[1] > count:
        return principal_components(x, row_scale, count)
    if (row_scale == 1).all():
        return np.ascontiguousarray(dense(x), dtype=np.float32)
    return filled(empty_rows(*x.shape), lambda rows: row_scale[rows, None] * dense(x[rows]))
