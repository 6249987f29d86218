"""NumPy archives with `edges` `[num_edges, 2]`, `edge_index` `[2, num_edges]` or an adjacency."""

import math
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from data_contracts.errors import InvalidDataError
from data_contracts.limits import check_graph_size
from data_contracts.memory import check_graph_fits
from gadmore_core.reading.matrices._contents import (
    FileContents,
    Parts,
    graph_of_adjacency,
    graph_of_edges,
)

_FEATURES = ("x", "node_features", "features")


def read_numpy_archive(path: Path) -> FileContents:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
        if {"format", "shape", "data"} <= stored.keys():
            return FileContents(graph_of_adjacency(sparse.load_npz(path), None), None)
        _check_fits(stored.zip)
        parts = Parts(stored)
        edge_index = parts.optional("edge_index")
        if edge_index is None:
            edges = parts.required("edge_index", "edges")
            if edges.size and edges.shape[1:] != (2,):
                raise InvalidDataError(f"edges must have shape [num_edges, 2], not {edges.shape}")
            edge_index = edges.T
        x = parts.optional(*_FEATURES)
        graph = graph_of_edges(edge_index, x, parts.optional("num_nodes"))
        return parts.contents(graph, "y", "node_labels")


def _check_fits(archive: Any) -> None:
    """From the arrays' headers, before any of them is read."""
    members = Parts({name.removesuffix(".npy"): name for name in archive.namelist()})
    x, edges = (
        _shape_of(archive, members.optional(*names))
        for names in (_FEATURES, ("edge_index", "edges"))
    )
    num_nodes, num_edges = x[0], math.prod(edges) // 2
    check_graph_size(num_nodes, num_edges)
    check_graph_fits(num_nodes, num_edges, unread_bytes=4 * math.prod(x) + 16 * num_edges)


def _shape_of(archive: zipfile.ZipFile, member: str | None) -> tuple[int, ...]:
    if member is None:
        return (0,)
    with archive.open(member) as file:
        if np.lib.format.read_magic(file) == (1, 0):
            return np.lib.format.read_array_header_1_0(file)[0] or (0,)
        return np.lib.format.read_array_header_2_0(file)[0] or (0,)
