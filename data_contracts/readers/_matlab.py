"""MATLAB files with an adjacency matrix and a feature matrix."""

from pathlib import Path

import numpy as np
from scipy import io, sparse

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph, checked_sparse
from data_contracts.readers._contents import FileContents, optional_part, require_name


def read_matlab(path: Path) -> FileContents:
    stored = io.loadmat(path, appendmat=False, spmatrix=False)
    x = stored[require_name(stored, ("Attributes", "X"))]
    adjacency = stored[require_name(stored, ("Network", "A"))]
    if adjacency.shape != (x.shape[0], x.shape[0]):
        raise InvalidDataError(
            f"the adjacency matrix has shape {adjacency.shape} and the features {x.shape}; "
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
    graph = Graph(x=x, edge_index=np.stack(entries.coords))
    return FileContents(graph, optional_part(stored, ("Label", "gnd")))
