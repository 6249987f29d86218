"""A user's graph with all that can be derived from it before a model looks at it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph, Matrix
from data_contracts.memory import check_graph_fits
from gadmore_core.adjacency import undirected_adjacency, without_loops
from gadmore_core.behaviour import Behaviour, behaviour_of
from gadmore_core.features import Peers, feature_matrix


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
    def x(self) -> Matrix:
        return feature_matrix(self.graph, self.peers)

    def as_matrices(self, *, with_behaviour: bool) -> Graph:
        """The graph as a method takes it, with its tables' columns in `x`."""
        x = self.x
        if with_behaviour and self.behaviour.measures:
            x = np.column_stack([x, *self.behaviour.columns()])  # only tables have behaviour
        return self.graph if x is self.graph.x else Graph(x=x, edge_index=self.graph.edge_index)


@dataclass(frozen=True)
class Assessment:
    """A method's verdict. Every array has an entry for each node."""

    scores: Array  # higher is more anomalous
    parts: dict[str, Array] = field(default_factory=dict)  # by kind of evidence; they add up
    signals: dict[str, Array] = field(default_factory=dict)  # some kinds' parts, split further
    triangles: Array | None = None
