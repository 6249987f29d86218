"""Readers for graph files. None of them runs code from the file."""

from data_contracts.readers._graph_file import read_graph, read_labelled_graph

__all__ = ["read_graph", "read_labelled_graph"]
