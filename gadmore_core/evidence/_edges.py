"""A graph's structure as the evidence modules use it: each undirected edge once, without loops."""

from functools import cached_property

import numba
import numpy as np
from scipy import sparse

from data_contracts.graph import Array


class Edges:
    """Per-edge arrays follow the order of `tail` and `head`.

    Each edge points to its end of higher degree. No node then has more than sqrt(2 E) outgoing
    edges and a hub has almost none, which keeps the search for triangles near-linear.
    """

    def __init__(self, adjacency: sparse.csr_array) -> None:
        self.adjacency = adjacency
        self.num_nodes: int = adjacency.shape[0]
        counts = np.diff(adjacency.indptr)
        self.degree: Array = counts.astype(np.float64)
        self.inverse_degree: Array = (1 / np.maximum(counts, 1)).astype(np.float32)

        order = counts.argsort(kind="stable").argsort().astype(np.int32)
        upward = np.repeat(order, counts) < order[adjacency.indices]
        self.tail: Array = np.repeat(np.arange(self.num_nodes, dtype=np.int32), counts)[upward]
        self.head: Array = adjacency.indices[upward].astype(np.int32)

    def sum_at_nodes(self, per_edge: Array) -> Array:
        at_tails = np.bincount(self.tail, per_edge, self.num_nodes)
        return at_tails + np.bincount(self.head, per_edge, self.num_nodes)

    def mean_at_nodes(self, per_edge: Array) -> Array:
        return self.sum_at_nodes(per_edge) * self.inverse_degree

    def max_at_nodes(self, per_edge: Array, lowest: float) -> Array:
        largest = np.full(self.num_nodes, lowest, dtype=per_edge.dtype)
        np.maximum.at(largest, self.tail, per_edge)
        np.maximum.at(largest, self.head, per_edge)
        return largest

    def neighbour_mean(self, per_node: Array) -> Array:
        """Of a vector or of each column of a matrix. A node without neighbours gets zero."""
        return ((self.adjacency @ per_node).T * self.inverse_degree).T

    def dots(self, vectors: Array) -> Array:
        """The dot product of the two ends' rows, for each edge."""
        return _dots(self.tail, self.head, np.ascontiguousarray(vectors, dtype=np.float32))

    @cached_property
    def triangles(self) -> Array:
        """How many triangles each edge lies in."""
        return self.support(np.ones(len(self.tail)))

    def support(self, weight: Array) -> Array:
        """For each edge, the sum over its triangles of the other two edges' weights multiplied."""
        kept = np.flatnonzero(weight)
        starts = np.append(0, np.bincount(self.tail[kept], minlength=self.num_nodes).cumsum())
        support = np.zeros(len(weight))
        support[kept] = _support(starts, self.head[kept], weight[kept].astype(np.float64))
        return support


@numba.njit(cache=True, nogil=True, fastmath=True)
def _dots(tail: Array, head: Array, vectors: Array) -> Array:
    dots = np.empty(len(tail), dtype=np.float32)
    for edge in range(len(tail)):
        total = np.float32(0)
        for column in range(vectors.shape[1]):
            total += vectors[tail[edge], column] * vectors[head[edge], column]
        dots[edge] = total
    return dots


@numba.njit(cache=True, nogil=True)
def _support(starts: Array, head: Array, weight: Array) -> Array:
    support = np.zeros(len(head))
    latest_edge_to = np.full(len(starts) - 1, -1)
    for node in range(len(starts) - 1):
        first, end = starts[node], starts[node + 1]
        for edge in range(first, end):
            latest_edge_to[head[edge]] = edge
        for edge in range(first, end):
            for onward in range(starts[head[edge]], starts[head[edge] + 1]):
                closing = latest_edge_to[head[onward]]
                if closing >= first:  # it leaves this node, and not an earlier one
                    support[edge] += weight[onward] * weight[closing]
                    support[onward] += weight[edge] * weight[closing]
                    support[closing] += weight[edge] * weight[onward]
    return support
