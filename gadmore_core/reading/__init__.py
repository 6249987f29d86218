"""Readers for graphs and labels. None of them runs code from a file."""

from gadmore_core.reading._graph import (
    graph_of_tables,
    open_edges,
    open_nodes,
    read_graph,
    read_labelled_graph,
)
from gadmore_core.reading._labels import read_labels

__all__ = [
    "graph_of_tables",
    "open_edges",
    "open_nodes",
    "read_graph",
    "read_labelled_graph",
    "read_labels",
]
