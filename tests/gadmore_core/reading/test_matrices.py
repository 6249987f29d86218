import gzip
import io
import os
import zipfile

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse
from scipy.io import savemat
from torch_geometric.data import Data

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph
from gadmore_core.reading import read_graph, read_labelled_graph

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


def test_a_graph_needs_no_features(tmp_path):
    write_npz(tmp_path / "edges.npz", edge_index=EDGES, embedding=X)
    sparse.save_npz(tmp_path / "adjacency.npz", ADJACENCY)
    savemat(tmp_path / "g.mat", {"A": ADJACENCY})
    files = [tmp_path / name for name in ("edges.npz", "adjacency.npz", "g.mat")]
    for given in (*files, ADJACENCY, Data(edge_index=torch.tensor(EDGES))):
        graph = read_graph(given)
        assert (graph.x.shape, graph.edge_index.tolist()) == ((3, 0), EDGES.tolist())
    assert "embedding" in read_graph(files[0]).audit.ignored[0]


def test_objects_in_memory_give_the_same_graph_as_files():
    for graph in (read_graph(pyg_data()), read_graph(ADJACENCY, nodes=X)):
        assert graph.same_as(Graph(x=X, edge_index=EDGES))


def test_a_node_table_joins_a_matrix_by_row_number():
    table = pd.DataFrame({"id": [2, 0], "age": [30, 50]})
    (age,) = read_graph(pyg_data(), nodes=table).records.node_columns
    np.testing.assert_array_equal(age.values, [50, np.nan, 30])
    with pytest.raises(InvalidDataError, match="numbered 0 to 2"):
        read_graph(pyg_data(), nodes=table.assign(id=[2, 3]))


def test_a_size_past_the_limit_is_refused_before_it_is_allocated(tmp_path):
    write_npz(tmp_path / "g.npz", edge_index=[[0], [10**15]])
    huge = sparse.coo_array(([1.0], ([0], [1])), (10**12, 10**12))
    for given in (tmp_path / "g.npz", huge):
        with pytest.raises(InvalidDataError, match="the limit is 50,000,000"):
            read_graph(given)


@pytest.mark.parametrize("name", ["g.mtx", "g.mtx.gz"])
def test_a_matrix_market_file_is_an_adjacency(write, name):
    text = b"%%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 2\n"
    graph = read_graph(write(name, gzip.compress(text) if name.endswith("gz") else text))
    assert (graph.num_nodes, graph.edge_index.T.tolist()) == (4, [[0, 1], [1, 0], [1, 2], [2, 1]])
    with pytest.raises(InvalidDataError, match="limit"):
        read_graph(write("huge.mtx", text.replace(b"4 4 2", b"4 4 9999999999")))
