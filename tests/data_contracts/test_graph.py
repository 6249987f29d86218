import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph, attach_labels
from data_contracts.limits import MAX_NODES
from data_contracts.records import Origin, Records

X = np.arange(6.0).reshape(3, 2)


def test_edges_keep_their_direction_repeats_and_loops():
    edges = [[0, 0, 2, 1], [1, 1, 0, 1]]
    graph = Graph(x=X, edge_index=edges)
    assert graph.edge_index.tolist() == edges
    assert (graph.num_nodes, graph.num_edges, graph.num_features) == (3, 4, 2)
    assert (graph.x.dtype, graph.edge_index.dtype) == (np.float32, np.int64)


@pytest.mark.parametrize("layout", [sparse.coo_matrix, sparse.csc_array, sparse.lil_matrix])
def test_sparse_features_stay_sparse(layout):
    graph = Graph(x=layout(X), edge_index=[])
    assert isinstance(graph.x, sparse.csr_array)
    assert graph.x.toarray().tolist() == X.tolist()
    assert graph.edge_index.shape == (2, 0)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e17, -1e300])
def test_a_bad_feature_is_named_by_node_and_column(value, layout):
    x = X.copy()
    x[2, 1] = value
    with pytest.raises(InvalidDataError, match="feature 1 of node 2"):
        Graph(x=layout(x), edge_index=[])


@pytest.mark.parametrize(
    ("x", "edge_index", "message"),
    [
        (X, [[0, 1], [1, 3]], "edge 1 names node 3"),
        (X, [[-1], [1]], "edge 0 names node -1"),
        (X, [[0.7], [1]], "edge 0 names node 0.7"),
        (X, [[np.nan], [1]], "edge 0 names node nan"),
        (X, [[0, 1], [1, 2], [2, 0]], r"shape \[2, num_edges\]"),
        (X, [[0, 1], [1]], "rows of equal length"),
        (X[:0], [], "one row per node"),
        (X[0], [], "one row per node"),
        (X.astype(str), [], "real numbers"),
        (sparse.csr_array(X * 1j), [], "real numbers"),
        (sparse.coo_array((MAX_NODES + 1, 2)), [], "the limit is 50,000,000; it would need"),
    ],
)
def test_a_broken_graph_is_refused(x, edge_index, message):
    with pytest.raises(InvalidDataError, match=message):
        Graph(x=x, edge_index=edge_index)


def test_sparse_indices_that_point_outside_the_matrix_are_refused():
    x = sparse.csc_array(X)
    x.indices[0] = 10**6
    with pytest.raises(InvalidDataError, match="damaged sparse matrix"):
        Graph(x=x, edge_index=[])


@pytest.mark.parametrize("values", [[0, 3, 1], [[0], [3], [1]], [[0.0, 3.0, 1.0]]])
def test_any_non_zero_label_is_an_anomaly(values):
    assert attach_labels(Graph(x=X, edge_index=[]), values).labels.tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("values", "message"), [([0, 1], "one label per node"), ([0, np.nan, 1], "node 1 is nan")]
)
def test_broken_labels_are_refused(values, message):
    with pytest.raises(InvalidDataError, match=message):
        attach_labels(Graph(x=X, edge_index=[]), values)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, [2, 2]),
        ({"parts": pa.array(["a.csv", "b.csv"]).dictionary_encode()}, ["a.csv:2", "b.csv:2"]),
        ({"ids": pa.chunked_array([["T1", "T2"]])}, ["T1", "T2"]),
    ],
)
def test_an_events_id_is_the_users_own_or_else_its_part_and_row(given, expected):
    ends = np.array([[0, 1], [1, 0]])
    records = Records(ends=ends, origin=Origin("exports", np.array([2, 2]), **given))
    graph = Graph(x=np.empty((2, 0)), edge_index=ends, records=records)
    assert graph.event_ids().to_pylist() == graph.events()["event_id"].tolist() == expected


def test_the_events_of_a_matrix_are_numbered_from_zero():
    assert Graph(x=np.empty((2, 0)), edge_index=[[0, 1], [1, 0]]).event_ids().to_pylist() == [0, 1]
