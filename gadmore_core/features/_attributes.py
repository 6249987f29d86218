"""A graph's attributes, held only for the nodes that have them."""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array, Graph, Matrix
from gadmore_core.features._columns import feature_matrix
from gadmore_core.features._peers import Peers


class Attributes(NamedTuple):
    """A feature matrix, and the nodes that its rows describe."""

    x: Matrix  # [listed nodes, features], in order of node
    listed: Array | None = None  # [num_nodes], bool; None if every node has a row


def listed_nodes(graph: Graph) -> Array | None:
    """Which nodes have a value in the node table, or None unless some do and some do not."""
    unlisted = np.ones(graph.num_nodes, dtype=bool)
    for column in graph.records.node_columns:
        unlisted &= np.isnan(column.values)
        if not unlisted.any():
            return None
    return None if unlisted.all() else ~unlisted


def attributes_of(graph: Graph, peers: Peers) -> list[Attributes]:
    """One matrix, or two if the graph has features of its own and a table for only some nodes."""
    columns, listed = graph.records.node_columns, listed_nodes(graph)
    if listed is None:
        return [Attributes(feature_matrix(graph.x, columns, peers))]
    nodes = np.flatnonzero(listed)
    rows = [column.take(nodes) for column in columns]
    table = Attributes(feature_matrix(np.empty((len(nodes), 0)), rows, peers.among(nodes)), listed)
    return [Attributes(graph.x), table] if graph.x.shape[1] else [table]


def for_all_nodes(rows: Array, listed: Array | None, fill: float = np.nan) -> Array:
    """The listed nodes' rows in their places, with `fill` for the other nodes."""
    if listed is None:
        return rows
    spread = np.full((len(listed), *rows.shape[1:]), fill, dtype=rows.dtype)
    spread[listed] = rows
    return spread
