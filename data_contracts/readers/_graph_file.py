"""Choose a reader by extension, and name the file in whatever goes wrong."""

from collections.abc import Callable
from pathlib import Path

from data_contracts.errors import InvalidDataError, reading
from data_contracts.graph import Graph, LabelledGraph, attach_labels
from data_contracts.readers._contents import FileContents
from data_contracts.readers._matlab import read_matlab
from data_contracts.readers._numpy_archive import read_numpy_archive
from data_contracts.readers._pyg import read_pyg, read_zipped_pyg

_READERS: dict[str, Callable[[Path], FileContents]] = {
    ".mat": read_matlab,
    ".npz": read_numpy_archive,
    ".pt": read_pyg,
    ".pt.zip": read_zipped_pyg,
}


def read_graph(path: str | Path) -> Graph:
    """Read a `.mat`, `.npz`, `.pt` or `.pt.zip` graph. Labels in the file are left out."""
    with reading(path, "a graph"):
        return _read(Path(path)).graph


def read_labelled_graph(path: str | Path) -> LabelledGraph:
    """Read a graph and, beside it, the labels in the same file."""
    with reading(path, "a graph"):
        graph, labels = _read(Path(path))
        if labels is None:
            raise InvalidDataError("it holds no labels")
        return attach_labels(graph, labels)


def _read(path: Path) -> FileContents:
    for extension, reader in _READERS.items():
        if path.name.lower().endswith(extension):
            return reader(path)
    raise InvalidDataError(f"a graph file's name must end in one of {', '.join(_READERS)}")
