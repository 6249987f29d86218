import numpy as np
import pytest
from scipy import sparse

from data_contracts.graph import Graph
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.numerics.sparse_products import agreement, product

NODES = 20_000  # several blocks
EDGES = np.random.default_rng(0).integers(NODES - 5, size=(2, 3 * NODES)) ** 2 // NODES
GRAPH = Graph(x=np.empty((NODES, 0)), edge_index=EDGES)


def test_the_adjacency_has_each_edge_once_in_each_direction():
    directed = sparse.csr_array((np.ones(GRAPH.num_edges), EDGES), (NODES, NODES))
    found = undirected_adjacency(GRAPH)
    assert found.has_canonical_format
    assert (found != (directed + directed.T > 0)).nnz == 0


@pytest.mark.parametrize("width", [0, 1, 19, 32])
def test_products_match_scipys(width):
    rng, adjacency = np.random.default_rng(width), without_loops(undirected_adjacency(GRAPH))
    columns = rng.random((NODES, width), dtype=np.float32)
    np.testing.assert_allclose(product(adjacency, columns), adjacency @ columns, rtol=1e-5)
    scale, centre = rng.random(NODES, dtype=np.float32), rng.random(width)
    scaled = scale[:, None] * (columns - centre)
    expected = (scaled * (adjacency @ scaled)).sum(axis=0)
    np.testing.assert_allclose(agreement(adjacency, scale, columns, centre), expected)
