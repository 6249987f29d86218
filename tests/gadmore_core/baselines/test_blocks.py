"""The shared pieces, against dense algebra and PyG's layers."""

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.decomposition import PCA
from torch.testing import assert_close
from torch_geometric.nn import GATConv

from gadmore_core.baselines import blocks
from gadmore_core.baselines.blocks._rows import dropped
from gadmore_core.features import dense
from gadmore_core.numerics.adjacency import undirected_adjacency
from gadmore_core.paper.options import PaperOptions
from tests.support import planted_graph

CPU = torch.device("cpu")
GRAPH = planted_graph(num_nodes=80).graph
ADJACENCY = undirected_adjacency(GRAPH)


def random(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0), requires_grad=True)


def assert_same_with_gradients(found, expected, inputs, expected_inputs=None):
    assert_close(found, expected, atol=1e-4, rtol=1e-4)
    gradients = [
        torch.cat([part.flatten() for part in torch.autograd.grad(output.sin().sum(), leaves)])
        for output, leaves in ((found, inputs), (expected, expected_inputs or inputs))
    ]
    assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_an_operator_multiplies_like_a_dense_matrix():
    matrix, x = sparse.random_array((30, 80), density=0.1, format="csr", rng=0), random(80, 4)
    expected = torch.tensor(matrix.toarray()).float() @ x
    assert_same_with_gradients(blocks.Operator(matrix, CPU) @ x, expected, [x])


def test_an_operator_takes_other_values_and_gives_dot_products_in_its_places():
    operator = blocks.Operator(sparse.random_array((30, 80), density=0.03, rng=0), CPU)
    (row, column), x, y = operator.ends, random(80, 4), random(30, 4)
    values = random(len(row))
    expected = torch.zeros(30, 80).index_put((row, column), values) @ x
    assert_same_with_gradients(operator.weighted(values, x), expected, [values, x])
    assert_same_with_gradients(operator.dots(y, x), (y @ x.T)[row, column], [x, y])


def test_dropout_drops_its_share_independently_and_keeps_the_mean():
    kept = dropped(torch.ones(250_001, 3), 0.2, torch.Generator().manual_seed(0))
    assert kept.unique().tolist() == [0, 1.25]
    assert kept.mean(dim=0).tolist() == pytest.approx([1] * 3, abs=0.004)
    assert kept.prod(dim=1).mean().item() == pytest.approx(1, abs=0.008)


@pytest.mark.parametrize("units", [4, 7])  # narrower and wider than the input
@pytest.mark.parametrize("heads", [1, 3])
def test_attention_equals_pygs_gat_layer(heads, units):
    layer, x = (
        blocks.GraphAttention(5, units, heads, torch.Generator().manual_seed(0)),
        random(80, 5),
    )
    oracle = GATConv(5, units, heads, bias=False)
    oracle.lin.weight.data = layer.weight.data.flatten(end_dim=1).clone()
    oracle.att_dst.data, oracle.att_src.data = layer.attention.data.clone().split(1)
    found = layer(x, blocks.Operator(blocks.with_one_loop(ADJACENCY), CPU))
    expected = oracle(x, torch.tensor(np.stack(ADJACENCY.nonzero())).long())
    theirs = [x, oracle.lin.weight, oracle.att_dst, oracle.att_src]
    assert_same_with_gradients(found, expected, [x, layer.weight, layer.attention], theirs)


def test_local_affinity_by_hand():
    path = sparse.csr_array(np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0.0]]))
    z = torch.tensor([[2.0, 0], [3, 4], [0, 0]])
    affinity = blocks.local_affinity(z, blocks.Operator(blocks.row_normalised(path), CPU))
    assert affinity.tolist() == pytest.approx([0.6, 0.3, 0])
    assert blocks.min_max(affinity).tolist() == pytest.approx([1, 0.5, 0])
    assert not blocks.min_max(torch.ones(3)).any()


@pytest.mark.parametrize("features", [{}, {"num_features": 400, "words_per_node": 20}])
def test_svd_columns_are_numpys_up_to_sign(features):
    x = planted_graph(num_nodes=80, **features).graph.x
    u, s, _ = np.linalg.svd(dense(x).astype(float), full_matrices=False)
    expected = (u * s)[:, :8] - (u * s)[:, :8].mean(axis=0)
    found = blocks.SvdColumns(8)(x, ADJACENCY, PaperOptions())
    np.testing.assert_allclose(abs(found), abs(expected) / expected.std(axis=0), atol=2e-2)


def test_pca_hops_put_smooth_columns_first_and_those_beyond_the_rank_last():
    hops = blocks.PcaHops(16)(GRAPH.x, ADJACENCY, PaperOptions())
    expected = PCA(16).fit_transform(GRAPH.x.astype(float))
    scaled = expected / np.ptp(expected, axis=0)
    row, column = ADJACENCY.nonzero()
    expected = expected[:, np.square(scaled[row] - scaled[column]).mean(axis=0).argsort()]
    np.testing.assert_allclose(abs(hops[:, 0]), abs(expected), atol=1e-6)
    looped = ADJACENCY.toarray() + np.eye(80)
    operator = looped / np.sqrt(np.outer(looped.sum(1), looped.sum(1)))
    np.testing.assert_allclose(hops[:, 2], operator @ operator @ hops[:, 0], atol=1e-5)

    narrow = blocks.PcaHops(64)(GRAPH.x, ADJACENCY, PaperOptions())[:, 0]
    assert narrow.any(axis=0).tolist() == [True] * 24 + [False] * 40


def test_an_episode_has_every_anomaly_as_many_normals_and_a_separate_context():
    labels = torch.arange(50) % 10 == 0
    rows, sizes = blocks.draw_episode(labels, np.random.default_rng(0))
    assert sizes == [5, 5, 10] and len(set(rows.tolist())) == 20
    assert labels[rows].tolist() == [True] * 5 + [False] * 15
