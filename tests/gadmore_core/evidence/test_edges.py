import numpy as np
import pytest

from data_contracts.graph import Graph
from gadmore_core.evidence import Edges
from gadmore_core.evidence._blocks import block_strength
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops


def edges_of(edge_index, num_nodes):
    graph = Graph(x=np.zeros((num_nodes, 0)), edge_index=edge_index)
    return Edges(without_loops(undirected_adjacency(graph)))


def four_cycle_strength(matrix):
    cycles = ((matrix @ matrix) ** 2 - matrix**2 @ matrix**2) / 2
    np.fill_diagonal(cycles, 0)
    size = np.sqrt(0.5 + (matrix**2).sum(axis=1))
    return np.cbrt(((cycles / np.outer(size, size)) ** 3).sum(axis=1))


def random_weighted(seed):
    rng = np.random.default_rng(seed)
    edges = edges_of(rng.integers(30, size=(2, 120)), 32)
    weight = rng.random(len(edges.tail)) * (rng.random(len(edges.tail)) < 0.8)
    matrix = np.zeros((32, 32))
    matrix[edges.tail, edges.head] = matrix[edges.head, edges.tail] = weight
    return edges, weight, matrix


@pytest.mark.parametrize("seed", range(5))
def test_edge_operations_match_dense_algebra(seed):
    edges, weight, matrix = random_weighted(seed)
    adjacency, ends = edges.adjacency.toarray(), (edges.tail, edges.head)
    vectors = np.random.default_rng(seed).random((32, 3))
    assert 2 * len(edges.tail) == adjacency.sum()
    np.testing.assert_allclose(edges.support(weight), (matrix @ matrix)[ends] * (weight > 0))
    np.testing.assert_array_equal(edges.triangles, (adjacency @ adjacency)[ends])
    np.testing.assert_allclose(edges.sum_at_nodes(weight), matrix.sum(axis=1))
    np.testing.assert_array_equal(edges.max_at_nodes(weight, lowest=0), matrix.max(axis=1))
    np.testing.assert_allclose(edges.dots(vectors), (vectors @ vectors.T)[ends], rtol=1e-5)
    degree = np.maximum(adjacency.sum(axis=1, keepdims=True), 1)
    np.testing.assert_allclose(
        edges.neighbour_mean(vectors), adjacency @ vectors / degree, rtol=1e-5
    )


@pytest.mark.parametrize("seed", range(5))
def test_block_strength_matches_a_dense_count_of_four_cycles(seed):
    edges, weight, matrix = random_weighted(seed)
    np.testing.assert_allclose(
        block_strength(edges, weight), four_cycle_strength(matrix), atol=1e-9
    )


def test_no_walk_passes_through_a_hub():
    """Otherwise these two hubs would cost ten billion steps."""
    leaves = np.arange(2, 100_002)
    edges = edges_of([np.tile(leaves, 2), np.repeat([0, 1], len(leaves))], 100_002)
    assert edges.tail.min() == 2
    assert not edges.triangles.any()
    assert not block_strength(edges, np.ones(len(edges.tail))).any()


def test_walks_keep_to_each_nodes_heaviest_edges():
    rng = np.random.default_rng(0)
    edges = edges_of(rng.integers(120, size=(2, 4500)), 120)
    weight, matrix = rng.random(len(edges.tail)).round(2), np.zeros((120, 120))
    matrix[edges.tail, edges.head] = matrix[edges.head, edges.tail] = weight
    cutoff = np.sort(matrix, axis=1)[:, -49]
    kept = weight * (weight > np.maximum(cutoff[edges.tail], cutoff[edges.head]))
    assert 0 < kept.sum() < weight.sum()
    matrix[edges.tail, edges.head] = matrix[edges.head, edges.tail] = kept
    np.testing.assert_allclose(block_strength(edges, weight), four_cycle_strength(matrix))
