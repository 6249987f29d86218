"""NumPy archives with `edges` `[num_edges, 2]` or `edge_index` `[2, num_edges]`."""

from pathlib import Path

import numpy as np

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph
from data_contracts.readers._contents import FileContents, optional_part, require_name


def read_numpy_archive(path: Path) -> FileContents:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
        edge_name = require_name(stored, ("edge_index", "edges"))
        edges = stored[edge_name]
        if edge_name.lower() == "edges":
            if edges.size and edges.shape[1:] != (2,):
                raise InvalidDataError(f"edges must have shape [num_edges, 2], not {edges.shape}")
            edges = edges.T
        graph = Graph(x=stored[require_name(stored, ("x", "node_features"))], edge_index=edges)
        return FileContents(graph, optional_part(stored, ("y", "node_labels")))
