import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from benchmarks.plain import alignment as plain
from data_contracts.graph import Graph
from gadmore_core.paper.alignment import AlignmentSettings, align
from gadmore_core.paper.options import PaperOptions
from tests.support import planted_graph

SETTINGS = AlignmentSettings()


@pytest.mark.parametrize(
    "options", [PaperOptions(), PaperOptions(divide_by_row_sum=True, add_self_loops=False)]
)
@pytest.mark.parametrize(
    "features",
    [
        pytest.param({"num_features": 3}, id="padded"),
        pytest.param({"num_features": 25}, id="flat view skips PCA"),
        pytest.param({"num_features": 90}, id="dense covariance"),
        pytest.param({"num_features": 200, "words_per_node": 12}, id="sparse covariance"),
        pytest.param({"num_features": 500, "words_per_node": 12}, id="Lanczos"),
    ],
)
def test_alignment_matches_the_plain_transcription(features, options):
    graph = planted_graph(**features).graph
    graph = Graph(x=abs(graph.x) * 0.7, edge_index=np.hstack([graph.edge_index, [[3, 9], [3, 9]]]))
    found, expected = align(graph, SETTINGS, options), plain.align(graph, SETTINGS, options, "full")
    assert found.hops.shape == (300, 3, 32)
    np.testing.assert_allclose(found.hops, expected.hops, atol=2e-3 * np.abs(expected.hops).max())
    np.testing.assert_allclose(found.operator.toarray(), expected.operator.toarray(), atol=1e-6)


@pytest.mark.parametrize("length", [1, 2.5])
def test_rows_of_one_length_share_their_axes_between_the_views(length):
    graph = planted_graph(num_features=90).graph
    x = length * graph.x / np.linalg.norm(graph.x, axis=1, keepdims=True)
    graph = Graph(x=x, edge_index=graph.edge_index)
    expected = plain.align(graph, SETTINGS, PaperOptions(), "full").hops
    np.testing.assert_allclose(align(graph, SETTINGS).hops, expected, atol=2e-3)


@pytest.mark.parametrize(
    ("columns", "shares"), [(32, [16, 4, 4, 4, 4]), (48, [24, 6, 6, 6, 6]), (20, [12, 2, 2, 2, 2])]
)
def test_each_curved_view_gets_an_eighth_of_the_columns(columns, shares):
    expected = list(zip([0, -1, 1, -0.5, 0.5], shares, strict=True))
    assert AlignmentSettings(num_columns=columns).views == expected


def test_propagation_by_hand_keeps_an_existing_loop():
    # A + I is [[2, 1, 0], [1, 1, 0], [0, 0, 1]], with degrees 3, 2 and 1.
    aligned = align(Graph(x=[[6.0], [0], [1]], edge_index=[[0, 0], [0, 1]]), SETTINGS)
    expected = [[6, 4, 11 / 3], [0, 6**0.5, 4 / 6**0.5 + 6**0.5 / 2], [1, 1, 1]]
    np.testing.assert_allclose(aligned.hops[:, :, 0], expected, rtol=1e-6)
    assert not aligned.hops[:, :, 1:16].any()


def test_the_smoothest_column_comes_first_and_a_constant_one_last():
    constant, rough, smooth = [7, 7, 7, 7], [1, -1, 1, -1], [10, 10, 30, 30]
    graph = Graph(x=np.array([constant, rough, smooth]).T, edge_index=[[0, 2], [1, 3]])
    assert align(graph, SETTINGS).hops[:, 0, :3].T.tolist() == [smooth, rough, constant]


@pytest.mark.parametrize("width", [100, 3000])
def test_components_beyond_the_rank_are_zero_and_not_round_off(width):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((300, 3)) @ rng.standard_normal((3, width))
    hops = align(Graph(x=x, edge_index=planted_graph().graph.edge_index), SETTINGS).hops
    assert hops[:, 0, :16].any(axis=0).tolist() == [True] * 3 + [False] * 13


def test_dense_and_sparse_storage_give_the_same_bits():
    graph = planted_graph(num_features=500, words_per_node=12).graph
    dense = Graph(x=graph.x.toarray(), edge_index=graph.edge_index)
    np.testing.assert_array_equal(align(dense, SETTINGS).hops, align(graph, SETTINGS).hops)


def test_sparse_features_are_never_made_dense():
    x = sparse.random_array((5000, 20_000), density=2e-4, rng=0)  # 381 MiB if dense
    graph = Graph(x=x, edge_index=np.random.default_rng(0).integers(5000, size=(2, 20_000)))
    tracemalloc.start()
    align(graph, SETTINGS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * 2**20
