import io
import os
import zipfile

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.io import savemat
from torch_geometric.data import Data

from data_contracts.errors import InvalidDataError
from data_contracts.readers import read_graph, read_labelled_graph

X = np.array([[1.0, 0], [0, 2], [3, 0]])
EDGES = np.array([[0, 1], [1, 2]])
ADJACENCY = sparse.csc_array((np.ones(2), EDGES), (3, 3))
Y = np.array([0, 0, 1])


def pyg_data():
    return Data(x=torch.tensor(X), edge_index=torch.tensor(EDGES), y=torch.tensor(Y))


def write_zipped(path):
    buffer = io.BytesIO()
    torch.save(pyg_data(), buffer)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("graph.pt", buffer.getvalue())
        archive.writestr("__MACOSX/._graph.pt", b"left by the Finder")


def write_npz(path, **arrays):
    with path.open("wb") as file:
        np.savez(file, **arrays)


WRITERS = {
    "a.mat": lambda path: savemat(
        path, {"Network": ADJACENCY, "Attributes": sparse.csc_array(X), "Label": Y[:, None]}
    ),
    "b.mat": lambda path: savemat(path, {"A": ADJACENCY.toarray(), "X": X, "gnd": Y}),
    "c.mat": lambda path: savemat(path, {"network": ADJACENCY, "ATTRIBUTES": X, "label": Y}),
    "a.npz": lambda path: write_npz(path, node_features=X, edges=EDGES.T, node_labels=Y),
    "B.NPZ": lambda path: write_npz(path, x=X, edge_index=EDGES, y=Y),
    "a.pt": lambda path: torch.save(pyg_data(), path),
    "a.pt.zip": write_zipped,
}


@pytest.fixture(params=WRITERS)
def graph_file(request, tmp_path):
    path = tmp_path / request.param
    WRITERS[request.param](path)
    return path


def test_every_format_gives_the_same_graph(graph_file):
    labelled = read_labelled_graph(graph_file)
    assert sparse.csr_array(labelled.graph.x).toarray().tolist() == X.tolist()
    assert sorted(labelled.graph.edge_index.T.tolist()) == [[0, 1], [1, 2]]
    assert labelled.labels.tolist() == [False, False, True]


@pytest.mark.parametrize("kept", [0, 0.5])
def test_an_empty_or_truncated_file_is_named(graph_file, kept):
    content = graph_file.read_bytes()
    graph_file.write_bytes(content[: int(kept * len(content))])
    with pytest.raises(InvalidDataError, match=graph_file.name):
        read_labelled_graph(graph_file)


def test_labels_are_needed_only_when_asked_for(tmp_path):
    write_npz(tmp_path / "g.npz", x=X, edge_index=EDGES)
    assert read_graph(tmp_path / "g.npz").num_nodes == 3
    with pytest.raises(InvalidDataError, match="no labels"):
        read_labelled_graph(tmp_path / "g.npz")


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"X": X, "links": ADJACENCY}, "no Network or A; it holds X, links"),
        ({"X": X[:2], "A": ADJACENCY}, "one row per node"),
        ({"X": X, "A": ADJACENCY * np.inf}, "holds inf in row 0, column 1"),
    ],
)
def test_a_matlab_file_with_a_wrong_part_is_explained(tmp_path, parts, message):
    savemat(tmp_path / "g.mat", parts)
    with pytest.raises(InvalidDataError, match=message):
        read_graph(tmp_path / "g.mat")


def test_a_missing_file_and_an_unknown_extension_are_explained(tmp_path):
    with pytest.raises(InvalidDataError, match="no such file"):
        read_graph(tmp_path / "g.mat")
    (tmp_path / "g.bin").touch()
    with pytest.raises(InvalidDataError, match="must end in one of"):
        read_graph(tmp_path / "g.bin")


class MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_code_in_a_file_is_refused_and_never_runs(tmp_path):
    payload = MakesAFolder(tmp_path / "ran")
    torch.save(payload, tmp_path / "g.pt")
    write_npz(tmp_path / "g.npz", x=np.array([payload], dtype=object), edge_index=EDGES)
    for name in ("g.pt", "g.npz"):
        with pytest.raises(InvalidDataError, match=name):
            read_graph(tmp_path / name)
    assert not payload.path.exists()
