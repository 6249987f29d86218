"""Readers for graphs and labels. None of them runs code from a file."""

from data_contracts.readers._graph import read_graph, read_labelled_graph
from data_contracts.readers._labels import read_labels

__all__ = ["read_graph", "read_labelled_graph", "read_labels"]
