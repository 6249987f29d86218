import numpy as np
import pytest
import torch
from pandas.testing import assert_frame_equal

from gadmore_core import Detector, Graph, UserError
from gadmore_core.evaluation.metrics import detection_metrics
from tests.support import QUICK, by_node, planted_graph

RING = np.stack([np.arange(40), np.roll(np.arange(40), 1)])
NOISE = np.random.default_rng(0).standard_normal((40, 100))


def train(seed=0):
    sources = [planted_graph(1).graph, planted_graph(2, num_features=90, words_per_node=9).graph]
    return Detector.train(
        sources, method="gadmore", seed=seed, settings=QUICK | {"training.rows_per_step": 200}
    )


@pytest.fixture(scope="module", params=[train, Detector.pretrained], ids=["gadmore", "bundled"])
def detector(request):
    return request.param()


def test_planted_anomalies_in_an_unseen_graph_rank_high(detector):
    target = planted_graph(3, num_nodes=1000, num_cliques=2, num_features=70)
    assert detection_metrics(by_node(detector, target.graph), target.labels)["auroc"] > 0.8


def test_the_seed_alone_decides_the_scores():
    detector, graph = train(), planted_graph(3).graph
    torch.manual_seed(123)
    before = torch.get_rng_state()
    assert_frame_equal(train().score(graph), detector.score(graph), check_exact=True)
    assert not train(seed=1).score(graph).equals(detector.score(graph))
    assert torch.equal(torch.get_rng_state(), before)


def test_a_saved_detector_scores_identically(detector, tmp_path):
    graph = planted_graph(3).graph
    detector.save(tmp_path / "model.safetensors")
    loaded = Detector.load(tmp_path / "model.safetensors")
    assert_frame_equal(loaded.score(graph), detector.score(graph), check_exact=True)


@pytest.mark.parametrize("features", [{}, {"num_features": 400, "words_per_node": 20}])
def test_the_order_of_nodes_and_the_spelling_of_edges_do_not_matter(detector, features):
    graph = planted_graph(4, **features).graph
    order = np.random.default_rng(0).permutation(graph.num_nodes)
    edges = order.argsort()[graph.edge_index]
    respelled = Graph(x=graph.x[order], edge_index=np.hstack([edges[::-1], edges[:, :50]]))
    np.testing.assert_allclose(
        by_node(detector, respelled), by_node(detector, graph)[order], rtol=1e-3, atol=1e-6
    )


@pytest.mark.parametrize(
    ("x", "edge_index"),
    [
        pytest.param(NOISE, [], id="no edges"),
        pytest.param(NOISE[:, :0], RING, id="no features"),
        pytest.param(NOISE[:, :1], RING, id="one feature"),
        pytest.param(np.ones((40, 3000)), RING, id="identical features"),
        pytest.param(np.zeros((40, 3000)), RING, id="zero features"),
        pytest.param(NOISE * 1e15, RING, id="huge values"),
        pytest.param(NOISE * 1e-30, RING, id="tiny values"),
        pytest.param(NOISE[:1], [[0], [0]], id="one node"),
        pytest.param(np.eye(3, 3000), [[0], [1]], id="fewer nodes than components"),
    ],
)
def test_degenerate_graphs_get_finite_scores(detector, x, edge_index):
    scores = by_node(detector, Graph(x=x, edge_index=edge_index))
    assert scores.shape == (len(x),)
    assert np.isfinite(scores).all()


def test_training_needs_a_graph_and_a_known_method():
    with pytest.raises(UserError, match="at least one graph"):
        Detector.train([])
    with pytest.raises(UserError, match=r"choose from .*gadmore-plus"):
        Detector.train([planted_graph().graph], method="magic")
