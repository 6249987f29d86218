"""What users stored with an earlier release opens whole, and keeps what it learned.

A graph of links and attributes gets the scores that it had. An export has more evidence today, so
its scores differ, and must find its planted accounts at least as well.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from mlflow import MlflowClient, pyfunc
from mlflow.pyfunc import scoring_server

from data_contracts.storage.manifests import RunManifest
from data_contracts.storage.tables import COSTS, RESULTS, SCORES, SUMMARY
from flows.scoring.models import open_detector
from flows.tracking import start_run
from gadmore_core import Detector, Graph, read_graph
from gadmore_core.evaluation.metrics import detection_metrics
from tests.support import EXAMPLE, planted_graph

RELEASE = Path(__file__).parent / "0.1.0"
RETRAIN_RUN, SEED_RUN = "a8d8e9121c284331a97f2a68d8c1502c", "c4db18dc224d4d579a5037fca6ff3bb0"
CHAMPION = "models:/gadmore@champion"
PAPER_MODEL = RELEASE / "artifacts" / SEED_RUN / "artifacts" / "model.safetensors"


@pytest.fixture
def store(home):
    """A client of the home directory as that release left it."""
    shutil.copytree(RELEASE / "artifacts", home / "artifacts")
    dump = (RELEASE / "mlflow.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(home / "mlflow.db")) as database:
        database.executescript(dump.replace("{home}", home.as_posix()))
    return MlflowClient(f"sqlite:///{home}/mlflow.db", f"sqlite:///{home}/mlflow.db")


def matrix_graph():
    """The graph that the release scored for `rankings/*-matrix.parquet`."""
    graph = planted_graph(5, num_nodes=200, num_features=12).graph
    return Graph(x=graph.x.round(2), edge_index=graph.edge_index)


def assert_ranks_no_worse(scores, name):
    stored = pd.read_parquet(RELEASE / "rankings" / f"{name}.parquet")
    assert set(scores["node_id"]) == set(stored["node_id"]) and set(stored) <= set(scores)
    truth = pd.read_csv(EXAMPLE[0].with_name("truth.csv"), dtype=str)["account"]
    now, then = (
        detection_metrics(own["score"].to_numpy(), own["node_id"].isin(truth).to_numpy())
        for own in (scores, stored)
    )
    assert now["auroc"] >= then["auroc"] and now["auprc"] >= then["auprc"]


MODELS = pytest.mark.parametrize(
    ("model", "ranking"),
    [
        (CHAMPION, "champion"),
        (f"runs:/{SEED_RUN}/model.safetensors", "paper"),
        (PAPER_MODEL, "paper"),
    ],
    ids=["registry", "run", "file"],
)


@MODELS
def test_a_stored_model_gives_each_node_of_a_matrix_its_stored_score(store, model, ranking):
    stored = pd.read_parquet(RELEASE / "rankings" / f"{ranking}-matrix.parquet").set_index(
        "node_id"
    )
    found = open_detector(str(model)).score(matrix_graph()).set_index("node_id")
    for column in ("score", "flagged", *stored.loc[:, "group_id":].columns[1:]):
        assert found[column][stored.index].tolist() == pytest.approx(
            stored[column].tolist(), rel=1e-3, abs=1e-3
        )


@MODELS
def test_a_stored_model_ranks_an_export_no_worse(store, model, ranking):
    assert_ranks_no_worse(open_detector(str(model)).score(read_graph(*EXAMPLE)), ranking)


def test_a_migrated_model_is_not_the_bundled_one_and_survives_saving(store, tmp_path):
    migrated, graph = open_detector(CHAMPION), read_graph(*EXAMPLE)
    migrated.save(tmp_path / "model.safetensors")
    again = Detector.load(tmp_path / "model.safetensors")
    pd.testing.assert_frame_equal(again.score(graph), migrated.score(graph))
    assert not migrated.score(graph)["score"].equals(Detector.pretrained().score(graph)["score"])


def test_the_registered_model_is_served_by_its_own_stored_loader(store, home):
    model = pyfunc.load_model(str(home / "artifacts" / RETRAIN_RUN / "artifacts" / "model"))
    edges, nodes = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in EXAMPLE)
    assert_ranks_no_worse(model.predict({"edges": edges, "nodes": nodes}), "champion")
    body = json.dumps({"inputs": {"edges": edges.to_dict("list"), "nodes": nodes.to_dict("list")}})
    schema = model.metadata.get_input_schema()
    answer = scoring_server.invocations(body, "application/json", model, schema).response
    assert_ranks_no_worse(pd.DataFrame(json.loads(answer)["predictions"]), "champion")


def test_new_runs_join_the_stored_ones(store):
    with start_run("gadmore-benchmark", "new", {}):
        pass
    experiment = store.get_experiment_by_name("gadmore-benchmark").experiment_id
    names = {run.info.run_name for run in store.search_runs([experiment])}
    assert names == {"demo benchmark", "gadmore seed 0", "new"}
    assert store.get_model_version_by_alias("gadmore", "champion").run_id == RETRAIN_RUN


def test_stored_results_open():
    folder = RELEASE / "results"
    results = RESULTS.read(folder / "results.parquet").to_pandas().set_index("dataset")
    assert results.loc["generated-accounts", "auroc"] == pytest.approx(0.673, abs=5e-4)
    summary = SUMMARY.read(folder / "table-3.parquet").to_pandas().set_index("dataset")
    assert summary.loc["mean", "mean"] == pytest.approx(75.4, abs=0.05)
    assert COSTS.read(folder / "costs.parquet").to_pandas()["method"].tolist() == ["gadmore"]
    manifest = RunManifest.read(folder)
    assert (manifest.suite, manifest.seeds) == ("demo", [0])
    scores = SCORES.read(PAPER_MODEL.parent / "scores" / "generated-accounts.parquet").to_pandas()
    assert scores["rank"].iloc[0] == 1 and scores["score"].is_monotonic_decreasing
