"""NumPy archives with `edges` `[num_edges, 2]`, `edge_index` `[2, num_edges]` or an adjacency."""

from pathlib import Path

import numpy as np
from scipy import sparse

from data_contracts.errors import InvalidDataError
from data_contracts.readers.matrices._contents import (
    FileContents,
    Parts,
    graph_of_adjacency,
    graph_of_edges,
)


def read_numpy_archive(path: Path) -> FileContents:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
        if {"format", "shape", "data"} <= stored.keys():
            return FileContents(graph_of_adjacency(sparse.load_npz(path), None), None)
        parts = Parts(stored)
        edge_index = parts.optional("edge_index")
        if edge_index is None:
            edges = parts.required("edge_index", "edges")
            if edges.size and edges.shape[1:] != (2,):
                raise InvalidDataError(f"edges must have shape [num_edges, 2], not {edges.shape}")
            edge_index = edges.T
        x = parts.optional("x", "node_features", "features")
        graph = graph_of_edges(edge_index, x, parts.optional("num_nodes"))
        return parts.contents(graph, "y", "node_labels")
