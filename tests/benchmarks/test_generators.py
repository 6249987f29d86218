import numpy as np
import pytest

from benchmarks.speed._files import symmetric_adjacency, write_matrices, write_tables
from benchmarks.speed._generators import dense_communities, power_law, sparse_columns
from gadmore_core.reading import read_graph


@pytest.mark.parametrize(
    ("generate", "edges_per_node", "num_columns"),
    [(power_law, 10, 64), (sparse_columns, 10, 50_000), (dense_communities, 50, 64)],
)
def test_a_graph_has_exactly_its_stated_size(generate, edges_per_node, num_columns):
    edge_index, x, labels = generate(2000)
    pairs = {frozenset(pair) for pair in edge_index.T.tolist() if pair[0] != pair[1]}
    assert len(pairs) == edge_index.shape[1] == 2000 * edges_per_node
    assert (x.shape, x.dtype) == ((2000, num_columns), np.float32)
    assert labels.sum() == 40


def test_degrees_are_heavy_tailed_with_a_hub_linked_to_a_tenth_of_the_nodes():
    degrees = np.sort(np.bincount(power_law(50_000).edge_index.ravel()))
    assert 5000 <= degrees[-1] < 5050
    assert degrees[-50] > 20 * np.median(degrees)


def test_nearly_half_of_a_dense_node_s_neighbours_are_linked():
    adjacency = symmetric_adjacency(dense_communities(2000).edge_index, 2000).toarray()
    paths = adjacency @ adjacency
    assert 0.35 < (paths * adjacency).sum() / (paths.sum() - paths.trace()) < 0.5


def test_the_tables_hold_the_same_graph_as_the_matrices(tmp_path):
    matrices = write_matrices(tmp_path, power_law, 1000)
    tables = write_tables(matrices)
    graph = read_graph(tables.graph, tables.nodes)
    assert (graph.num_nodes, graph.num_edges, graph.num_features) == (1000, 10_000, 64)
    planted = graph.node_ids.get_indexer(np.load(tables.truth))
    expected = np.bincount(read_graph(matrices.graph).edge_index.ravel())[np.load(matrices.truth)]
    assert np.bincount(graph.edge_index.ravel())[planted].tolist() == expected.tolist()
