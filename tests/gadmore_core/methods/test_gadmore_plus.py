from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from gadmore_core import Detector, Graph
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS, load_model
from gadmore_core.methods.registry import create_method
from gadmore_core.paper.options import PaperOptions
from gadmore_core.reading import read_labelled_graph
from gadmore_core.scoring.practice import CommunitySettings, community_graph, plant
from tests.support import by_node, planted_graph

REFERENCE = Path(__file__).with_name("reference_parts.csv")
BRIEF = {
    "num_tasks": 3,
    "router.members": 1,
    "router.steps": 20,
    "reconstruction.training.epochs": 2,
}


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


def auroc(detector, labelled):
    scores = by_node(detector, labelled.graph)
    return detection_metrics(scores, labelled.labels)["auroc"]


def test_the_bundled_weights_are_small_and_have_the_default_settings():
    assert BUNDLED_WEIGHTS.stat().st_size <= 8_000_000
    assert load_model(BUNDLED_WEIGHTS).settings == create_method("gadmore-plus").settings


def test_the_bundled_detector_still_gives_each_node_its_reference_scores(detector, tmp_path):
    """Catches a signal that changed under weights trained for the old one. It says nothing about
    accuracy. After `make weights`, replace the reference with the file that the failure names."""
    node = np.arange(200)
    table = np.sin(np.outer(node + 1, np.arange(1, 7)) ** 1.5 % 7)
    words = (np.outer(node + 3, np.arange(150) + 2) ** 2 % 211 < 15) * 1.0
    ring = np.array(np.triu_indices(8, k=1)) * 11
    edge_index = np.hstack([[node, (node * 7 + 1) % 200], [node, (node + 1) % 200], ring])
    scores = {
        name: detector.score(Graph(x=x, edge_index=edge_index)).set_index("node_id").sort_index()
        for name, x in {"table": table, "words": words}.items()
    }
    reference = pd.read_csv(REFERENCE, index_col=["graph", "node_id"])
    found = pd.concat(scores, names=["graph"])[reference.columns]
    found.round(5).to_csv(tmp_path / REFERENCE.name)
    assert found.to_numpy() == pytest.approx(reference.to_numpy(), abs=2e-3), (
        tmp_path / REFERENCE.name
    )


@pytest.mark.parametrize(
    "features",
    [
        pytest.param({"num_features": 500, "words_per_node": 20}, id="words"),
        pytest.param({"num_features": 64}, id="embeddings"),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_the_usual_injection_is_found(detector, seed, features):
    assert auroc(detector, planted_graph(seed, num_nodes=1500, num_cliques=3, **features)) > 0.97


@pytest.mark.parametrize("num_features", [0, 1])
def test_rings_are_found_with_one_column_or_none(detector, num_features):
    rng = np.random.default_rng(0)
    graph = community_graph(CommunitySettings(), rng)
    graph = Graph(x=graph.x[:, :num_features], edge_index=graph.edge_index)
    assert auroc(detector, plant(graph, ["rings"], 0.03, rng)) > 0.95


@pytest.mark.parametrize("evidence", ["groups", "neighbours", "attributes"])
def test_the_largest_part_of_a_score_names_the_cause(detector, evidence):
    graph = community_graph(CommunitySettings(num_features=24), np.random.default_rng(0))
    x, edge_index, odd = graph.x.copy(), graph.edge_index, np.arange(15)
    if evidence == "groups":
        edge_index = np.hstack([edge_index, np.triu_indices(15, k=1)])
    elif evidence == "neighbours":  # ordinary rows, in the wrong places
        x[odd] = x[odd + 100]
    else:  # the direction that the neighbours share, much farther out
        x[odd] *= 5
    scores = detector.score(Graph(x=x, edge_index=edge_index)).set_index("node_id")
    np.testing.assert_allclose(scores.loc[:, "reconstruction":].sum(axis=1), scores["score"])
    assert scores.loc[odd, "reconstruction":].mean().idxmax() == evidence


def test_the_paper_suites_options_change_nothing():
    method, graph = load_model(BUNDLED_WEIGHTS), planted_graph().graph
    switched = PaperOptions(divide_by_row_sum=True, add_self_loops=False)
    assert method.recipe(switched) == method.recipe(PaperOptions())
    scores = [
        method.assess(AnalysedGraph(graph, options)).scores
        for options in (switched, PaperOptions())
    ]
    np.testing.assert_array_equal(*scores)


def test_training_is_repeatable_and_survives_saving(tmp_path):
    graph = planted_graph().graph
    first, again, other = (Detector.train([graph], seed=seed, settings=BRIEF) for seed in (0, 0, 1))
    again.save(tmp_path / "model.safetensors")
    loaded = Detector.load(tmp_path / "model.safetensors")
    assert_frame_equal(loaded.score(graph), first.score(graph), check_exact=True)
    assert not other.score(graph).equals(first.score(graph))


@pytest.mark.parametrize(
    ("file", "floor"),
    [("cora.mat", 0.97), ("citeseer.mat", 0.97), ("Amazon.mat", 0.85), ("Facebook.mat", 0.88)],
)
def test_the_bundled_detector_on_real_graphs(detector, real_graphs, file, floor):
    assert auroc(detector, read_labelled_graph(real_graphs / file)) >= floor
