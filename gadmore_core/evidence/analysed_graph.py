"""A graph, and all that can be derived from it before a model looks at it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph
from data_contracts.memory import check_graph_fits
from data_contracts.sharing import distinct
from gadmore_core.evidence._settings import EvidenceSettings
from gadmore_core.evidence.behaviour import Behaviour, behaviour_of
from gadmore_core.features import Attributes, Peers, attributes_of, listed_nodes, plain_matrix
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.paper.options import PaperOptions


class AnalysedGraph:
    """The input of every method. Each part is derived when it is first asked for, and only once.

    Args:
        graph: The graph, without labels.
        options: The paper's special treatment of some of its graphs. Only its suite gives any.
    """

    def __init__(self, graph: Graph, options: PaperOptions | None = None) -> None:
        check_graph_fits(graph.num_nodes, graph.num_edges)
        self.graph, self.options = graph, options or PaperOptions()
        self.peers = Peers(graph.num_nodes, graph.records.peer_group, graph.records.node_noun)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """Symmetric, 0/1 and without loops."""
        return without_loops(undirected_adjacency(self.graph))

    def behaviour(self, settings: EvidenceSettings | None = None) -> Behaviour:
        """Unlike the other parts, it depends on a model's thresholds, and is not kept."""
        return behaviour_of(self.graph, self.peers, settings or EvidenceSettings())

    def links_of(self, node: int) -> Array:
        """The positions of a node's events that are edges of the graph."""
        own = self.events_of([node])
        return own if self.graph.records.ends is None else own[self._is_link[own]]

    def events_of(self, nodes: Iterable[int]) -> Array:
        """The positions of the events in which any of these nodes took part, in order."""
        starts, events = self._events_by_node
        own = (events[starts[node] : starts[node + 1]] for node in nodes)
        return distinct(np.concatenate([events[:0], *own], dtype=np.int64))

    @cached_property
    def num_events(self) -> Array:
        """For each node. An event from a node to itself counts twice."""
        return np.diff(self._events_by_node[0])

    @cached_property
    def _events_by_node(self) -> tuple[Array, Array]:
        """Where each node's events start, and the events."""
        keys = np.left_shift(self.graph.event_ends, 32, dtype=np.int64)
        keys |= np.arange(keys.shape[1])
        keys = keys.ravel()
        keys.sort()
        # The cast keeps the low half of each key, which is the event.
        return keys.searchsorted(np.arange(self.graph.num_nodes + 1) << 32), keys.astype(np.int32)

    @cached_property
    def _is_link(self) -> Array:
        return self.graph.records.are_links(slice(None))

    @cached_property
    def listed(self) -> Array | None:
        """Which nodes have a row, if the node table leaves some out. Otherwise None."""
        return listed_nodes(self.graph)

    @cached_property
    def roles(self) -> tuple[Array, list[str]]:
        """Each node's role, as a position among the names. Unlisted nodes have their own."""
        column, listed = self.peers.column, self.listed
        names = ["node", *(column.levels if column else ())]
        role = np.zeros(self.graph.num_nodes, np.int32)
        if column:
            role = np.where(self.peers.group_of >= 0, column.codes() + 1, 0)
        if listed is not None:
            role, names = role + len(names) * ~listed, names + [f"unlisted {one}" for one in names]
        used = np.bincount(role) > 0
        return (used.cumsum() - 1).astype(np.int32)[role], list(compress(names, used))

    @cached_property
    def attributes(self) -> list[Attributes]:
        """The graph's features and its table's, without the nodes that the table leaves out."""
        return attributes_of(self.graph, self.peers)

    def as_matrices(self) -> Graph:
        """The graph for a method that takes one full matrix of attributes and behaviour."""
        x = plain_matrix(self.attributes, self.adjacency)
        if features := [signal.surprise for signal in self.behaviour().signals]:
            x = np.column_stack([x, *features])  # Only tables have behaviour, and theirs is dense.
        return self.graph if x is self.graph.x else Graph(x=x, edge_index=self.graph.edge_index)
