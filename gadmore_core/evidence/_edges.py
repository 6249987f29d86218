"""A graph's structure as the evidence modules use it: each undirected edge once, without loops."""

from functools import cached_property

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.evidence._links import Links
from gadmore_core.numerics.cache_lines import LOOKAHEAD, ahead, prefetch
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.sparse_products import product


class Edges(Links):
    def __init__(self, adjacency: sparse.csr_array) -> None:
        self.adjacency = adjacency
        counts = np.diff(adjacency.indptr)
        self.degree: Array = counts.astype(np.float64)
        self.inverse_degree: Array = (1 / np.maximum(counts, 1)).astype(np.float32)
        tail, head = np.empty((2, adjacency.nnz // 2 + 1), dtype=np.uint32)
        count = _upward(adjacency.indptr, adjacency.indices, counts, tail, head)
        super().__init__(len(counts), tail[:count], head[:count])

    def neighbour_mean(self, per_node: Array) -> Array:
        """Of a vector or of each column of a matrix. A node without neighbours gets zero."""
        if per_node.ndim == 1:
            return (self.adjacency @ per_node.astype(np.float32)) * self.inverse_degree
        total = product(self.adjacency, per_node)
        total *= self.inverse_degree[:, None]
        return total

    @cached_property
    def triangles(self) -> Array:
        """How many triangles each edge lies in."""
        return self.support(np.ones(len(self.tail), dtype=np.float32))

    @cached_property
    def in_triangles(self) -> Links:
        return self.where(self.triangles > 0)


@compiled()
def _upward(starts: Array, others: Array, degree: Array, tail: Array, head: Array) -> int:
    """List the edges that lead to a higher degree or, among equals, to a later node."""
    count = 0
    for node in range(len(degree)):
        for entry in range(starts[node], starts[node + 1]):
            prefetch(degree, ahead(others, entry + LOOKAHEAD))
            other, at = others[entry], min(count, len(tail) - 1)
            tail[at], head[at] = node, other
            count += degree[other] + (other > node) > degree[node]
    return count
