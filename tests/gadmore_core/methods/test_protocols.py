"""What each method may see, and that it can be given nothing else."""

import numpy as np
import pytest

from data_contracts.errors import UserError
from gadmore_core import Graph
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.learning import KnownNodes
from gadmore_core.methods.model_file import load_model, save_model
from gadmore_core.methods.registry import METHODS, create_method
from tests.support import planted_graph

SUPERVISED = {"gcn", "gat", "bwgnn", "ghrn", "unprompt", "anomalygfm", "ia-ggad"}
SUPERVISED |= {"arc-10shot", "anomalygfm-10shot"}
SMALL = {"epochs": 2, "width": 16, "expert_width": 8, "codes": 8, "rounds": 2, "num_tasks": 1}
SMALL |= {"steps": 10, "members": 1}
SOURCE, TARGET = planted_graph(1, num_nodes=150), planted_graph(2, num_nodes=100)


def trained(name, labels=SOURCE.labels, seed=0):
    known = create_method(name).settings.flat()
    small = {key: SMALL[last] for key in known if (last := key.rpartition(".")[2]) in SMALL}
    method = create_method(name, small)
    sources = [method.prepare(AnalysedGraph(SOURCE.graph))]
    if name in SUPERVISED:
        method.fit_with_labels(sources, [labels], seed)
    else:
        method.fit(sources, seed)
    return method


def scores(method, graph=TARGET.graph, shots=(0,)):
    return method.assess(AnalysedGraph(graph), normal(shots) if method.takes_shots else None).scores


def normal(nodes):
    return KnownNodes(np.array(nodes), np.zeros(len(nodes), dtype=bool))


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return trained(request.param)


def test_only_a_supervised_method_accepts_source_labels_and_it_uses_them(method):
    assert method.uses_source_labels == (method.name in SUPERVISED)
    if method.uses_source_labels:
        relabelled = trained(method.name, np.roll(SOURCE.labels, 7))
        assert not np.array_equal(scores(relabelled), scores(method))
        with pytest.raises(UserError, match="both anomalous and normal"):
            trained(method.name, SOURCE.labels & False)
    else:
        with pytest.raises(UserError, match="may not see its sources' labels"):
            method.fit_with_labels([], [], 0)


def test_only_a_few_shot_method_accepts_a_targets_nodes_and_it_uses_them(method):
    assert method.takes_shots == method.name.endswith("-10shot")
    if method.takes_shots:
        ranking = scores(method).argsort()
        low, high = (scores(method, shots=part) for part in (ranking[:10], ranking[-10:]))
        assert not np.array_equal(low, high)
    elif method.name != "gadmore-plus":  # which learns from a user's labels, but gets no shots
        with pytest.raises(UserError, match="cannot learn from labels"):
            method.assess(AnalysedGraph(TARGET.graph), normal(range(10)))


def test_a_method_that_needs_no_sources_scores_the_same_without_them(method):
    controls = {"degree", "row-count", "isolation-forest", "gadmore-untrained"}
    assert create_method(method.name).needs_sources == (method.name not in controls)
    if method.name in controls:
        with_sources, without = (create_method(method.name) for _ in range(2))
        with_sources.fit([with_sources.prepare(AnalysedGraph(SOURCE.graph))], 0)
        without.fit([], 0)
        np.testing.assert_array_equal(scores(without), scores(with_sources))


def test_scoring_learns_nothing_and_a_saved_model_repeats_it(method, tmp_path):
    save_model(method, tmp_path / "before")
    first = scores(method)
    scores(method, SOURCE.graph)
    save_model(method, tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()
    for again in (method, load_model(tmp_path / "after"), trained(method.name)):
        np.testing.assert_array_equal(scores(again), first)


@pytest.mark.parametrize(
    "graph",
    [
        Graph(x=np.eye(12), edge_index=[]),
        Graph(x=np.ones((12, 0)), edge_index=[[0, 1, 2], [1, 2, 2]]),
    ],
)
def test_degenerate_graphs_get_finite_scores(method, graph):
    found = scores(method, graph)
    assert found.shape == (12,) and np.isfinite(found).all()
