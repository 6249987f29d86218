"""Graphs held as matrices, whose nodes are row numbers."""

from gadmore_core.reading.matrices._contents import FileContents, graph_of_adjacency
from gadmore_core.reading.matrices._files import MATRIX_EXTENSIONS, read_matrix_file
from gadmore_core.reading.matrices._pyg import contents_of_data

__all__ = [
    "MATRIX_EXTENSIONS",
    "FileContents",
    "contents_of_data",
    "graph_of_adjacency",
    "read_matrix_file",
]
