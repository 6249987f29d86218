"""MATLAB files with an adjacency matrix and, optionally, a feature matrix."""

from pathlib import Path

from scipy import io

from data_contracts.memory import check_room
from gadmore_core.reading.matrices._contents import FileContents, Parts, graph_of_adjacency


def read_matlab(path: Path) -> FileContents:
    check_room("reading it", path.stat().st_size)
    parts = Parts(io.loadmat(path, appendmat=False, spmatrix=False))
    adjacency = parts.required("Network", "A")
    graph = graph_of_adjacency(adjacency, parts.optional("Attributes", "X", "features"))
    return parts.contents(graph, "Label", "gnd")
