"""Sparse operators derived from a graph's edges."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import filled


def undirected_adjacency(graph: Graph) -> sparse.csr_array:
    """The symmetric 0/1 matrix A. Direction and repeats are dropped; self-loops stay."""
    # One sort of each entry's row and column, packed, is kinder to the cache than a transposition.
    edges, num_nodes = graph.edge_index.T, graph.num_nodes
    entries = np.empty(edges.size, dtype=np.int64)
    filled(entries.reshape(2, -1).T, lambda at: edges[at] << 32 | edges[at, ::-1])
    entries.sort()
    starts, columns = np.zeros(num_nodes + 1, np.int32), np.empty(len(entries), np.int32)
    count = _unpack(entries, starts, columns)
    del entries
    columns.resize(count, refcheck=False)
    parts = (np.ones(count, dtype=np.float32), columns, np.maximum.accumulate(starts))
    return sparse.csr_array(parts, (num_nodes, num_nodes))


@compiled()
def _unpack(entries: Array, ends: Array, columns: Array) -> int:
    """Without repeats. The end of a row that has no entries is left as it is."""
    count, previous = 0, -1
    for entry in entries:
        columns[count] = entry & 0xFFFFFFFF
        count += entry != previous
        ends[(entry >> 32) + 1], previous = count, entry
    return count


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
