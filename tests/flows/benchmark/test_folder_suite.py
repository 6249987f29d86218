"""A benchmark of a user's folder, with an empty mirror, and so without the source graphs."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from mlflow import pyfunc
from pandas.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

from data_contracts.errors import DatasetUnavailableError
from data_contracts.storage.manifests import RunManifest
from data_contracts.storage.tables import SCORES
from flows.benchmark.flow import full_benchmark
from flows.mlflow_address import tracking_uri
from flows.tracking import log_model, start_run
from gadmore_app.cli import main
from gadmore_core import Detector, read_graph
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from tests.payments import payments
from tests.support import mlflow_runs, planted_graph, save_graph

pytestmark = pytest.mark.usefixtures("prefect_server")

EDGES = payments()
# The node table leaves some accounts out, and has them in another order than the edges do.
NODES = pd.DataFrame({"account": [f"A{number:03}" for number in range(44, -1, -1)]})
NODES["age"] = np.random.default_rng(0).integers(18, 80, len(NODES))
LABELS = {"MULE": 1, "A049": 1} | {f"A{number:03}": 0 for number in range(10, 18)}


def write_export(folder, labels):
    folder.mkdir(parents=True)
    EDGES.to_csv(folder / "edges.csv", index=False)
    NODES.to_csv(folder / "nodes.csv", index=False)
    pd.Series(labels, name="label").rename_axis("node_id").to_csv(folder / "labels.csv")


@pytest.fixture(scope="module")
def run(tmp_path_factory, prefect_server):
    root = tmp_path_factory.mktemp("own")
    suite = root / "Past Cases"
    write_export(suite / "Bank", LABELS | {"CLOSED": 1, "GONE": 0})
    write_export(suite / "one-class", {"MULE": 1, "GONE": 0})
    save_graph(suite / "cora.npz", planted_graph(num_nodes=100))
    (suite / "broken.npz").write_text("not an archive")
    EDGES.to_csv(suite / "unlabelled.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GADMORE_HOME", str(root / "home"))
        patch.setenv("GADMORE_DATA_MIRROR", str(root / "empty-mirror"))
        folder = full_benchmark(str(suite), "gadmore-plus,row-count", 1)
        runs = {one.info.run_name: one for one in mlflow_runs(tracking_uri())}
    summary = (folder / "gadmore-summary.md").read_text(encoding="utf-8")
    return SimpleNamespace(suite=suite, folder=folder, runs=runs, summary=summary)


@pytest.fixture
def same_home(run, monkeypatch):
    """The benchmark's home, since a new MLflow database takes seconds to create."""
    monkeypatch.setenv("GADMORE_HOME", str(run.folder.parent.parent))
    return run.folder.parent.parent


def scores_of(run, method):
    return SCORES.read(run.folder / method / "seed-0" / "scores" / "Bank.parquet").to_pandas()


def test_the_benchmark_the_command_the_served_model_and_python_give_the_same_scores(
    run, same_home, tmp_path
):
    edges, nodes = (str(run.suite / "Bank" / name) for name in ("edges.csv", "nodes.csv"))
    expected = Detector.pretrained().score(read_graph(edges, nodes))
    assert expected["node_id"][0] == "MULE"  # Only its amounts and times give it away.

    assert main(["score", edges, "--nodes", nodes, "-o", str(tmp_path / "scores.parquet")]) == 0
    with start_run("gadmore-test", "log", {}) as logged:
        log_model(logged, BUNDLED_WEIGHTS, "card")
    served = pyfunc.load_model(str(same_home / "artifacts" / logged.id / "artifacts" / "model"))
    benchmarked = scores_of(run, "gadmore-plus")
    for found in (
        benchmarked,
        pd.read_parquet(tmp_path / "scores.parquet"),
        served.predict({"edges": pd.read_csv(edges), "nodes": pd.read_csv(nodes)}),
    ):
        assert_frame_equal(found[list(benchmarked)], expected[list(benchmarked)], check_exact=True)


def test_only_the_labelled_nodes_are_judged(run):
    rows = pd.concat([EDGES["sender"], EDGES["receiver"]]).value_counts()
    assert scores_of(run, "row-count").set_index("node_id")["score"].to_dict() == rows.to_dict()
    results = pd.read_parquet(run.folder / "results.parquet").query("dataset == 'Bank'")
    assert results["method"].tolist() == ["gadmore-plus", "row-count"]
    for row in results.itertuples():
        scores = scores_of(run, row.method).set_index("node_id")["score"][list(LABELS)]
        assert row.auroc == pytest.approx(roc_auc_score(list(LABELS.values()), scores))
    assert "judged: 10 of 51 in Bank." in run.summary and "2 labels in Bank" in run.summary


def test_a_graph_that_cannot_be_judged_is_named_and_left_out(run):
    missing = RunManifest.read(run.folder).missing
    assert list(missing) == ["broken", "one-class", "unlabelled"]
    assert "both anomalous and normal" in missing["one-class"]
    assert "needs labels" in missing["unlabelled"]
    assert "The mean covers Bank, cora." in run.summary
    assert "not covered: broken, one-class, unlabelled." in run.summary
    assert run.runs["Past Cases benchmark"].data.tags["mean_covers"] == "Bank,cora"


def test_the_record_says_that_the_bundled_weights_scored(run):
    model = run.folder / "gadmore-plus" / "seed-0" / "model.safetensors"
    assert model.read_bytes() == BUNDLED_WEIGHTS.read_bytes()
    assert run.runs["gadmore-plus seed 0"].data.tags["weights"] == "bundled"
    assert "Seed 0 of gadmore-plus scored with the bundled weights" in run.summary


def test_another_seed_needs_the_sources_and_the_message_says_what_does_not(run, same_home):
    with pytest.raises(DatasetUnavailableError, match=r"source graph pubmed.*--seeds 1 needs no"):
        full_benchmark(str(run.suite), "gadmore-plus", 2)


@pytest.mark.parametrize(
    ("typed", "suite"),
    [("Real", "{}/Real"), ("PAPER", "paper"), ("demo", "demo"), ("./demo", "{}/demo")],
)
def test_the_command_keeps_the_case_of_a_folder_and_sends_its_absolute_path(
    typed, suite, tmp_path, monkeypatch
):
    for name in ("Real", "demo"):
        save_graph(tmp_path / name / "graph.npz", planted_graph(num_nodes=60))
    monkeypatch.chdir(tmp_path)
    sent = {}
    monkeypatch.setattr("gadmore_app.cli._benchmark._run", lambda _, given, __: sent.update(given))
    assert main(["benchmark", "--suite", typed]) == 0
    assert sent["suite"] == suite.format(tmp_path)
