"""A graph while anomalies are being planted in it."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph
from gadmore_core.features import dense
from gadmore_core.scoring.practice._sampling import log_uniform


class Draft:
    def __init__(self, graph: Graph, rng: np.random.Generator) -> None:
        self.rng = rng
        self.num_nodes = graph.num_nodes
        self.original = graph.x
        self.edges = graph.edge_index
        self.new_rows: dict[int, Array] = {}
        self.degree = np.bincount(self.edges.ravel(), minlength=self.num_nodes)

    def rows(self, nodes: Array) -> Array:
        return dense(self.original[nodes])

    def set_rows(self, nodes: Array, rows: Array) -> None:
        self.new_rows.update(zip(nodes.tolist(), rows, strict=True))

    def strangers(self, count: int) -> Array:
        return self.rng.integers(self.num_nodes, size=count)

    def link(self, source: Array, target: Array, share: float = 1) -> None:
        kept = self.rng.random(len(source)) < share
        self.edges = np.hstack([self.edges, [source[kept], target[kept]]])

    def link_to_strangers(self, nodes: Array, counts: Array) -> None:
        self.link(nodes.repeat(counts), self.strangers(counts.sum()))

    def unlink(self, nodes: Array, share: float = 1) -> None:
        touched = np.isin(self.edges[0], nodes) | np.isin(self.edges[1], nodes)
        self.edges = self.edges[:, ~touched | (self.rng.random(len(touched)) >= share)]

    def thin(self, nodes: Array, share: float) -> None:
        """Unlink, but leave each node one of its edges."""
        ends = self.edges.ravel()
        _, first = np.unique(ends, return_index=True)
        spared = self.edges[:, first[np.isin(ends[first], nodes)] % self.edges.shape[1]]
        self.unlink(nodes, share)
        self.link(*spared)

    def groups(self, nodes: Array, smallest: int, largest: int) -> Iterator[Array]:
        size = log_uniform(self.rng, smallest, largest)
        yield from np.array_split(nodes, max(1, round(len(nodes) / size)))

    def finish(self) -> Graph:
        x = self.original
        if self.new_rows:
            position = np.arange(self.num_nodes)
            position[list(self.new_rows)] = self.num_nodes + np.arange(len(self.new_rows))
            rows = np.stack(list(self.new_rows.values()))
            if isinstance(x, sparse.csr_array):
                x = sparse.vstack([x, sparse.csr_array(rows)], format="csr")[position]
            else:
                x = np.vstack([x, rows])[position]
        return Graph(x=x, edge_index=self.edges)
