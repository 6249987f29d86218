"""Some of a graph's undirected edges, each once, and the loops that run over them."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.numerics.cache_lines import LOOKAHEAD, ahead, prefetch, prefetch_row
from gadmore_core.numerics.compiled import compiled
from gadmore_core.numerics.parallel import over_blocks


class Links:
    """Per-edge arrays follow the order of `tail`, which ascends, and `head`.

    Each edge points to its end of higher degree. No node then has more than sqrt(2 E) outgoing
    edges and a hub has almost none, which keeps the search for triangles near-linear.
    """

    def __init__(self, num_nodes: int, tail: Array, head: Array) -> None:
        self.num_nodes = num_nodes
        self.tail, self.head = tail, head  # uint32, which compiled loops index by fastest

    def where(self, kept: Array) -> "Links":
        if kept.all():
            return self
        places = np.flatnonzero(kept)  # A mask would be scanned twice, with a branch for each edge.
        return Links(self.num_nodes, self.tail.take(places), self.head.take(places))

    def sum_at_nodes(self, per_edge: Array) -> Array:
        total = np.zeros(self.num_nodes)
        _add_at_ends(self.tail, self.head, per_edge, total)
        return total

    def max_at_nodes(self, per_edge: Array, lowest: float) -> Array:
        largest = np.full(self.num_nodes, lowest, dtype=per_edge.dtype)
        _raise_at_ends(self.tail, self.head, per_edge, largest)
        return largest

    def dots(self, vectors: Array) -> Array:
        """The dot product of the two ends' rows, for each edge."""
        vectors = np.ascontiguousarray(vectors, dtype=np.float32)
        dots = np.empty(len(self.tail), dtype=np.float32)
        over_blocks(lambda at: _dots(self.tail[at], self.head[at], vectors, dots[at]), len(dots))
        return dots

    def support(self, weight: Array) -> Array:
        """For each edge, the sum over its triangles of the other two edges' weights multiplied.

        An edge without weight gets none.
        """
        support = np.zeros_like(weight)
        # NumPy's memory comes in huge pages, which numba's own does not.
        starts, slots = np.zeros(self.num_nodes + 1, np.uint32), np.zeros(self.num_nodes, np.uint16)
        _support(self.tail, self.head, weight, starts, slots, np.empty(2**16, np.uint32), support)
        support *= weight > 0
        return support


@compiled()
def _add_at_ends(tail: Array, head: Array, per_edge: Array, total: Array) -> None:
    for edge in range(len(tail)):
        total[tail[edge]] += per_edge[edge]
        total[head[edge]] += per_edge[edge]


@compiled()
def _raise_at_ends(tail: Array, head: Array, per_edge: Array, largest: Array) -> None:
    for edge in range(len(tail)):
        largest[tail[edge]] = max(largest[tail[edge]], per_edge[edge])
        largest[head[edge]] = max(largest[head[edge]], per_edge[edge])


@compiled(fastmath=True)
def _dots(tail: Array, head: Array, vectors: Array, dots: Array) -> None:
    for edge in range(len(tail)):
        prefetch_row(vectors, ahead(head, edge))
        total = np.float32(0)
        for column in range(vectors.shape[1]):
            total += vectors[tail[edge], column] * vectors[head[edge], column]
        dots[edge] = total


@compiled()
def _support(
    tail: Array,
    head: Array,
    weight: Array,
    starts: Array,
    slots: Array,
    found: Array,
    support: Array,
) -> None:
    """`slots` marks the current node's heads with their edges' positions, counted from 1."""
    for edge in range(len(tail)):
        starts[tail[edge] + 1] = edge + 1
    for node in range(len(slots)):
        starts[node + 1] = max(starts[node + 1], starts[node])
    count = 0
    for node in range(len(slots)):
        first, end = np.int64(starts[node]), np.int64(starts[node + 1])
        for edge in range(first, end):
            slots[head[edge]] = edge - first + 1
        for edge in range(first, end):
            prefetch(starts, ahead(head, edge + LOOKAHEAD))
            soon = starts[ahead(head, edge)]
            for offset in (0, 16, 32 * (count > 0)):
                prefetch(head, soon + offset)
                if count:  # where there are triangles, there will be more
                    prefetch(weight, soon + offset)
                    prefetch(support, soon + offset)
            # Listed without a branch, which in a dense group would be mispredicted half the time.
            count, middle = 0, head[edge]
            for onward in range(np.uint64(starts[middle]), np.uint64(starts[middle + 1])):
                found[np.uint32(count)] = onward
                count += slots[head[onward]] != 0
            own, total = weight[edge], support[edge]
            for index in range(count):
                second = found[index]
                closing = np.uint32(first - 1 + slots[head[second]])
                one, other = weight[second], weight[closing]
                total += one * other
                support[second] += own * other
                support[closing] += own * one
            support[edge] = total
        for edge in range(first, end):
            slots[head[edge]] = 0
