"""Sparse operators derived from a graph's edges."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph


def undirected_adjacency(graph: Graph) -> sparse.csr_array:
    """The symmetric 0/1 matrix A. Direction and repeats are dropped; self-loops stay."""
    source, target = graph.edge_index.astype(np.int32)
    shape = (graph.num_nodes, graph.num_nodes)
    directed = sparse.csr_array((np.ones(graph.num_edges, dtype=bool), (source, target)), shape)
    return (directed + directed.T).astype(np.float32)


def without_loops(adjacency: sparse.csr_array) -> sparse.csr_array:
    loops = adjacency.diagonal()
    return adjacency - sparse.diags_array(loops, format="csr") if loops.any() else adjacency


def symmetrically_normalised(adjacency: sparse.csr_array) -> sparse.csr_array:
    """`D^-1/2 A D^-1/2`. A node without edges keeps a row of zeros."""
    scale = reciprocal_or_zero(np.sqrt(adjacency.sum(axis=1)))
    values = adjacency.data * np.repeat(scale, np.diff(adjacency.indptr)) * scale[adjacency.indices]
    return sparse.csr_array((values, adjacency.indices, adjacency.indptr), adjacency.shape)


def reciprocal_or_zero(values: Array) -> Array:
    return np.divide(1, values, out=np.zeros_like(values), where=values != 0)
