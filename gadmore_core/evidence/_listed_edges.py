"""A graph's edges as far as attributes can be compared along them."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence._edges import Edges
from gadmore_core.evidence._links import Links
from gadmore_core.numerics.sparse_products import product


class ListedEdges:
    """Counts and averages over only those neighbours that have attributes.

    `listed` marks the nodes that have them, and is None if all do.
    """

    def __init__(self, edges: Edges, listed: Array | None) -> None:
        self.edges, self.listed = edges, listed
        self.comparable: Array | slice = slice(None)  # selects the edges between listed nodes
        self.links: Links = edges  # those edges
        self.count, self.inverse_count = edges.degree, edges.inverse_degree  # of listed neighbours
        if listed is not None:
            self.comparable = listed[edges.tail] & listed[edges.head]
            self.links = edges.where(self.comparable)
            self.count = edges.adjacency @ listed.astype(np.float64)
            self.inverse_count = (1 / np.maximum(self.count, 1)).astype(np.float32)

    def neighbour_mean(self, vectors: Array) -> Array:
        """`vectors` is zero for an unlisted node. A node without listed neighbours gets zero."""
        total = product(self.edges.adjacency, vectors)
        total *= self.inverse_count[:, None]
        return total

    def if_listed(self, per_node: Array, otherwise: float) -> Array:
        """The values of the listed nodes, and `otherwise` for the rest."""
        return per_node if self.listed is None else np.where(self.listed, per_node, otherwise)
