"""From a file's named arrays to a graph, with its labels beside it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph, checked_sparse
from data_contracts.limits import check_graph_size
from data_contracts.wording import listed


class FileContents(NamedTuple):
    graph: Graph
    labels: Any | None  # as stored: they are checked only for a caller who wants them


class Parts:
    """Finds the parts that go by several names, in any letter case, and notes which are unused."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._stored = stored
        self._names = [name for name in stored if not name.startswith("__")]
        self._used: set[str] = set()

    def optional(self, *names: str) -> Any | None:
        for name in names:
            for key in sorted(self._names, key=lambda key: key != name):
                if key.lower() == name.lower():
                    self._used.add(key)
                    return self._stored[key]
        return None

    def required(self, *names: str) -> Any:
        part = self.optional(*names)
        if part is None:
            present = ", ".join(self._names) or "nothing"
            raise InvalidDataError(f"it has no {' or '.join(names)}; it holds {present}")
        return part

    def contents(self, graph: Graph, *label_names: str) -> FileContents:
        if unused := [name for name in self._names if name not in self._used]:
            graph.audit.ignored.append(f"{listed(unused)}: only edges and node features are read")
        return FileContents(graph, self.optional(*label_names))


def graph_of_edges(edge_index: Any, x: Any | None, num_nodes: Any | None) -> Graph:
    """Without features or a count, the nodes run up to the highest that an edge names."""
    if x is None:
        edges = np.asarray(edge_index)
        highest = edges.max(initial=-1, where=np.isfinite(edges)) if edges.size else -1
        count = int(highest) + 1 if num_nodes is None else int(num_nodes)
        check_graph_size(count, edges.size // 2)
        x = np.empty((count, 0))
    return Graph(x=x, edge_index=edge_index)


def graph_of_adjacency(adjacency: Any, x: Any | None) -> Graph:
    """A graph from a square matrix of links and, if there is one, a feature matrix `x`."""
    check_graph_size(max(adjacency.shape, default=0), getattr(adjacency, "nnz", 0))
    num_nodes = (adjacency if x is None else x).shape[:1]
    if adjacency.shape != 2 * num_nodes:
        features = "" if x is None else f" and the features {x.shape}"
        raise InvalidDataError(
            f"the adjacency matrix has shape {adjacency.shape}{features}; "
            "both need one row per node, and the adjacency must be square"
        )
    if sparse.issparse(adjacency):
        adjacency = checked_sparse(adjacency, "edges")
    entries = sparse.coo_array(adjacency)
    if not np.isfinite(entries.data).all():
        first = np.flatnonzero(~np.isfinite(entries.data))[0]
        raise InvalidDataError(
            f"the adjacency matrix holds {entries.data[first]} in row {entries.row[first]}, "
            f"column {entries.col[first]}; use 0 where there is no edge"
        )
    graph = graph_of_edges(np.stack(entries.coords), x, *num_nodes)
    if (entries.data != entries.data[:1]).any():
        graph.audit.ignored.append(
            "the adjacency's weights: an edge table can give them as amounts"
        )
    return graph
