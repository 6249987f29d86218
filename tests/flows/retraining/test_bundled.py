"""The bundled detector as the first champion, on a real Prefect server and a real registry."""

import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient, pyfunc
from sklearn.metrics import roc_auc_score

from data_contracts.storage.manifests import file_digest
from flows.batch.flow import score_graphs
from flows.mlflow_address import tracking_uri
from flows.retraining import tasks, validation
from flows.retraining.flow import retrain
from flows.scoring.models import open_detector
from flows.tracking import Registry, log_model, start_run
from gadmore_app.cli import main
from gadmore_core import Detector, read_graph
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from tests.support import EXAMPLE, by_node, mlflow_runs, planted_graph

pytestmark = pytest.mark.usefixtures("prefect_server", "mlflow_database")

WEAK = {"suite": "demo", "settings": {"num_tasks": 3, "router.steps": 10}}
REGISTRY = Registry("gadmore")


@pytest.fixture(autouse=True)
def few_generated_graphs(monkeypatch):
    monkeypatch.setattr(validation, "NUM_GENERATED", 3)


def champion():
    """Its number, and whether it holds the bundled weights."""
    version = REGISTRY.champion()
    return version.number, version.tags["weights_sha256"] == file_digest(BUNDLED_WEIGHTS)


def test_a_weak_first_model_loses_to_the_bundled_detector(monkeypatch):
    decision = retrain(**WEAK)
    assert decision.outcome == "rejected" and "version 1, the bundled detector" in decision.reason
    assert champion() == (1, True)

    expected = Detector.pretrained().score(read_graph(*EXAMPLE))["score"].to_numpy()
    batch = pd.read_csv(score_graphs(*map(str, EXAMPLE)) / "payments.csv.scores.csv")
    assert batch["score"].to_numpy() == pytest.approx(expected)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", tracking_uri())
    edges, nodes = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in EXAMPLE)
    served = pyfunc.load_model("models:/gadmore@champion").predict({"edges": edges, "nodes": nodes})
    assert served["score"].to_numpy() == pytest.approx(expected)

    assert retrain(**WEAK).outcome == "skipped"
    MlflowClient(tracking_uri()).delete_registered_model_alias("gadmore", "champion")
    assert retrain(**WEAK).outcome == "rejected"
    assert champion() == (1, True) and len(REGISTRY.versions()) == 2


def test_labels_of_training_graphs_teach_the_model_and_unseen_ones_promote_it(home, monkeypatch):
    def export(seed, folder):
        """The wanted nodes have ordinary values, so only labels can show them."""
        graph = planted_graph(seed, 600, num_features=3).graph
        wanted = abs(graph.x[:, 0] - np.median(graph.x[:, 0])) < 0.2 * graph.x[:, 0].std()
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / f"{seed}.npz", x=graph.x, edge_index=graph.edge_index)
        pd.Series(wanted * 1, name="label").rename_axis("id").to_csv(folder / f"{seed}.labels.csv")
        return graph, wanted

    taught, teach = [], tasks.teach
    monkeypatch.setattr(tasks, "teach", lambda *given: taught.extend(given[1]) or teach(*given))
    for seed in range(2):
        export(seed, home / "graphs" / "training")
    assert (
        retrain(suite="demo", settings={"num_tasks": 30, "router.steps": 300}).outcome == "promoted"
    )
    for split in taught:
        assert sorted([*split.taught.nodes, *split.held_out.nodes]) == list(range(600))
    metrics = mlflow_runs(tracking_uri())[0].data.metrics
    assert metrics["labels/taught"] == sum(len(split.taught.nodes) for split in taught) > 800
    assert metrics["auroc/candidate/own"] > 0.9 > 0.6 > metrics["auroc/champion/own"]

    model, (graph, wanted) = open_detector("models:/gadmore@champion"), export(2, home / "next")
    assert roc_auc_score(wanted, by_node(model, graph)) > 0.85
    other = read_graph(*EXAMPLE)  # The champion still scores a graph with other columns.
    assert "known_nodes" not in model.score(other) and "learned" in other.audit.ignored[-1]


def test_rollback_returns_to_it_from_a_model_that_beat_it(monkeypatch):
    def with_the_models_swapped(detectors, *arguments):
        swapped = dict(zip(detectors, reversed(detectors.values()), strict=True))
        return validation.validation_results(swapped, *arguments)

    monkeypatch.setattr(tasks, "validation_results", with_the_models_swapped)
    assert retrain(**WEAK).outcome == "promoted" and champion() == (2, False)
    assert main(["rollback"]) == 0 and champion() == (1, True)
    assert main(["rollback"]) == 2


def test_rollback_returns_to_it_from_a_champion_that_0_1_0_promoted_unopposed(tmp_path):
    weights = tmp_path / "model.safetensors"
    Detector.train([planted_graph().graph], settings=WEAK["settings"]).save(weights)
    tags = {"weights_sha256": file_digest(weights), "decision": "promoted"}
    with start_run("gadmore-retrain", "retrain", {}) as run:
        REGISTRY.register(log_model(run, weights, "card"), run, tags, "", "card").make_champion()

    assert main(["rollback"]) == 0 and champion() == (2, True)
    assert main(["rollback", "--to", "1"]) == 0 and champion() == (1, False)
    assert main(["rollback"]) == 2  # That would undo the last rollback.
    assert main(["rollback", "--to", "bundled"]) == 0 and champion() == (2, True)


def test_it_can_be_registered_without_training_but_not_as_the_papers_model(capsys):
    assert main(["rollback", "--to", "bundled"]) == 0 and champion() == (1, True)
    assert main(["rollback", "--name", "gadmore-paper", "--to", "bundled"]) == 2
    assert "gadmore-paper has no version bundled" in capsys.readouterr().err


def test_a_graph_that_it_trained_on_does_not_judge_it(real_graphs):
    retrain(**WEAK, validation=str(real_graphs / "reddit.pt.zip"))
    card = mlflow_runs(tracking_uri())[0].data.tags["mlflow.note.content"]
    assert "reddit.pt.zip, as this model or the champion trained on it" in card
