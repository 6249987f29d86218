"""Sparse operators derived from a graph's edges."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph
from gadmore_core.parallel import filled


def undirected_adjacency(graph: Graph) -> sparse.csr_array:
    """The symmetric 0/1 matrix A. Direction and repeats are dropped; self-loops stay."""
    # One sort of each entry's row and column, packed, is kinder to the cache than a transposition.
    entries = graph.edge_index << 32
    entries |= graph.edge_index[::-1]
    entries = entries.ravel()
    entries.sort()
    is_new = np.ones(len(entries), dtype=bool)
    np.not_equal(entries[1:], entries[:-1], out=is_new[1:])
    starts = np.searchsorted(entries, np.arange(graph.num_nodes + 1) << 32)
    starts -= np.searchsorted(np.flatnonzero(~is_new), starts)
    columns = entries.astype(np.int32)[is_new]
    del entries
    parts = (np.ones(len(columns), dtype=np.float32), columns, starts.astype(np.int32))
    return sparse.csr_array(parts, (graph.num_nodes, graph.num_nodes))


def without_loops(adjacency: sparse.csr_array) -> sparse.csr_array:
    loops = adjacency.diagonal()
    return adjacency - sparse.diags_array(loops, format="csr") if loops.any() else adjacency


def symmetrically_normalised(adjacency: sparse.csr_array) -> sparse.csr_array:
    """`D^-1/2 A D^-1/2`. A node without edges keeps a row of zeros."""
    scale = reciprocal_or_zero(np.sqrt(adjacency.sum(axis=1)))
    values = np.repeat(scale, np.diff(adjacency.indptr))
    filled(values, lambda at: adjacency.data[at] * values[at] * scale.take(adjacency.indices[at]))
    return sparse.csr_array((values, adjacency.indices, adjacency.indptr), adjacency.shape)


def reciprocal_or_zero(values: Array) -> Array:
    return np.divide(1, values, out=np.zeros_like(values), where=values != 0)
