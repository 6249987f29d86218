"""A user's graph with all that can be derived from it before a model looks at it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph
from data_contracts.memory import check_graph_fits
from gadmore_core.evidence.behaviour import Behaviour, behaviour_of
from gadmore_core.features import Attributes, Peers, attributes_of, listed_nodes, plain_matrix
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops


class Subject:
    def __init__(self, graph: Graph) -> None:
        check_graph_fits(graph.num_nodes, graph.num_edges)
        self.graph = graph
        self.peers = Peers(graph.num_nodes, graph.records.peer_group)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """Symmetric, 0/1 and without loops."""
        return without_loops(undirected_adjacency(self.graph))

    @cached_property
    def behaviour(self) -> Behaviour:
        return behaviour_of(self.graph, self.peers)

    @cached_property
    def listed(self) -> Array | None:
        """Which nodes have a row, if the node table leaves some out. Otherwise None."""
        return listed_nodes(self.graph)

    @cached_property
    def attributes(self) -> list[Attributes]:
        """The graph's features and its table's, without the nodes that the table leaves out."""
        return attributes_of(self.graph, self.peers)

    def as_matrices(self) -> Graph:
        """The graph for a method that takes one full matrix of attributes and behaviour."""
        x = plain_matrix(self.attributes, self.adjacency)
        if self.behaviour.measures:
            x = np.column_stack([x, *self.behaviour.columns()])  # only tables have behaviour
        return self.graph if x is self.graph.x else Graph(x=x, edge_index=self.graph.edge_index)


@dataclass(frozen=True)
class Assessment:
    """A method's verdict. Every array has an entry for each node."""

    scores: Array  # higher is more anomalous
    parts: dict[str, Array] = field(default_factory=dict)  # by kind of evidence; they add up
    signals: dict[str, Array] = field(default_factory=dict)  # some kinds' parts, split further
    triangles: Array | None = None
