"""The flow in this process, on a real temporary Prefect server and a real MLflow database."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient
from sklearn.metrics import roc_auc_score

from data_contracts.errors import DatasetUnavailableError
from data_contracts.storage.manifests import RunManifest
from flows.benchmark.flow import full_benchmark
from flows.benchmark.run_folder import MethodsFailedError
from flows.datasets.catalogue import CATALOGUE, GENERATED
from flows.datasets.files import dataset_file
from flows.datasets.suites import SUITES
from flows.mlflow_address import tracking_uri
from flows.study.flow import run_study
from gadmore_core.baselines.arc import Arc
from gadmore_core.baselines.controls import RowCount
from gadmore_core.evidence import KINDS
from gadmore_core.methods.gadmore import GadMore
from gadmore_core.reading import read_labelled_graph

SOURCE, TARGET = GENERATED[0], GENERATED[-1]
ABSENT = {dataset.name: dataset for dataset in CATALOGUE}  # the tests' mirror is empty


pytestmark = pytest.mark.usefixtures("prefect_server", "mlflow_database")


@pytest.fixture
def benchmark(monkeypatch):
    def run(*datasets, seeds=1):
        monkeypatch.setitem(SUITES, "demo", replace(SUITES["demo"], datasets=datasets))
        return full_benchmark("demo", "gadmore", seeds, {"gadmore.training.epochs": 1})

    return run


def runs_by_name():
    client = MlflowClient(tracking_uri())
    experiment = client.get_experiment_by_name("gadmore-benchmark")
    return {run.info.run_name: run for run in client.search_runs([experiment.experiment_id])}


def test_a_missing_target_is_reported_and_the_rest_go_on(benchmark):
    folder = benchmark(SOURCE, ABSENT["acm"], TARGET)
    assert pd.read_parquet(folder / "results.parquet")["dataset"].tolist() == [TARGET.name]
    assert "ACM.mat" in RunManifest.read(folder).missing["acm"]
    summary = (folder / "gadmore-summary.md").read_text(encoding="utf-8")
    assert f"The mean covers {TARGET.name}." in summary and "not covered: acm." in summary
    tags = runs_by_name()["demo benchmark"].data.tags
    assert (tags["missing_targets"], tags["mean_covers"]) == ("acm", TARGET.name)


def test_a_run_without_any_target_stops_before_training(benchmark):
    with pytest.raises(DatasetUnavailableError, match="nothing to evaluate on"):
        benchmark(SOURCE, ABSENT["acm"])
    assert {name: run.info.status for name, run in runs_by_name().items()} == {
        "demo benchmark": "FAILED"
    }


def test_a_failing_method_fails_the_run_and_a_rerun_does_only_what_is_left(home, monkeypatch):
    monkeypatch.setitem(SUITES, "demo", replace(SUITES["demo"], datasets=(SOURCE, TARGET)))
    fit, calls, unlucky = GadMore.fit, [], {1}

    def fit_or_fail(self, sources, seed, on_epoch):
        calls.append((seed, [len(source.columns["x0"]) for source in sources]))
        if seed in unlucky:
            raise RuntimeError("out of luck")
        fit(self, sources, seed, on_epoch)

    monkeypatch.setattr(GadMore, "fit", fit_or_fail)
    request = ("demo", "gadmore,degree", 2, {"gadmore.training.epochs": 1})
    with pytest.raises(MethodsFailedError, match="gadmore failed with RuntimeError: out of luck"):
        full_benchmark(*request)
    [folder] = home.glob("runs/*")
    kept = pd.read_parquet(folder / "results.parquet")[["method", "seed"]].to_numpy().tolist()
    assert kept == [["gadmore", 0], ["degree", 0], ["degree", 1]]
    assert "**gadmore failed**" in (folder / "gadmore-summary.md").read_text(encoding="utf-8")
    failed = {name for name, run in runs_by_name().items() if run.info.status != "FINISHED"}
    assert failed == {"demo benchmark", "gadmore seed 1"}

    unlucky.clear()
    assert len(pd.read_parquet(full_benchmark(*request) / "results.parquet")) == 4
    assert calls == [(0, [700]), (1, [700]), (1, [700])]  # on the source alone


def test_a_methods_means_reach_mlflow_before_the_next_method_trains(monkeypatch):
    monkeypatch.setitem(SUITES, "demo", replace(SUITES["demo"], datasets=(TARGET,)))
    seen = []
    monkeypatch.setattr(
        RowCount, "fit", lambda *_: seen.append(runs_by_name()["demo benchmark"].data.metrics)
    )
    results = pd.read_parquet(full_benchmark("demo", "degree,row-count", 1) / "results.parquet")
    assert seen[0]["auroc/degree/mean"] == results["auroc"][0]
    assert "auroc/row-count/mean" not in seen[0]


def test_every_method_is_also_judged_on_the_nodes_that_are_left_after_the_shots(monkeypatch):
    monkeypatch.setitem(SUITES, "demo", replace(SUITES["demo"], datasets=(SOURCE, TARGET)))
    score, given = Arc.score_with_shots, []
    monkeypatch.setattr(
        Arc, "score_with_shots", lambda *parts: given.append(parts[-1]) or score(*parts)
    )
    folder = full_benchmark("demo", "arc-10shot,degree", 2, {"arc-10shot.epochs": 1})
    labels = read_labelled_graph(dataset_file(TARGET)).labels
    assert [len(set(shots)) for shots in given] == [10, 10] and set(given[0]) != set(given[1])
    assert not labels[np.concatenate(given)].any()

    for name in ("results", "few_shot"):
        for row in pd.read_parquet(folder / f"{name}.parquet").itertuples():
            path = folder / row.method / f"seed-{row.seed}" / "scores" / f"{TARGET.name}.parquet"
            scores = pd.read_parquet(path).set_index("node_id")["score"]
            if name == "few_shot" or row.method == "arc-10shot":
                scores = scores.drop(given[row.seed])
            assert row.auroc == pytest.approx(roc_auc_score(labels[scores.index], scores))
    assert set(pd.read_parquet(folder / "table-3.parquet")["method"]) == {"degree"}
    assert set(pd.read_parquet(folder / "table-6.parquet")["method"]) == {"degree", "arc-10shot"}
    assert (pd.read_parquet(folder / "costs.parquet")["peak_gib"] > 0.1).all()


@pytest.mark.parametrize(
    ("study", "rows", "distinct"), [("ablation", 4, 4), ("sensitivity", 9, 8), ("curvature", 9, 9)]
)
def test_a_study_logs_its_tables_and_plot(monkeypatch, study, rows, distinct):
    monkeypatch.setitem(SUITES, "demo", replace(SUITES["demo"], datasets=(SOURCE, TARGET)))
    settings = {"curvature.epochs": 3} if study == "curvature" else {"gadmore.training.epochs": 2}
    folder = run_study(study, "demo", 1, settings)
    table = pd.read_parquet(folder / "auprc.parquet").query("dataset == 'mean'")
    assert (len(table), table["mean"].nunique()) == (rows, distinct)
    client = MlflowClient(tracking_uri())
    logged = {artifact.path for artifact in client.list_artifacts(folder.name)}
    assert {f"{study}.png", "auroc.parquet", "gadmore-summary.md"} <= logged
    metrics = client.get_run(folder.name).data.metrics
    assert sum(name.startswith("auroc/") and name.endswith("/mean") for name in metrics) == rows


def test_gadmore_plus_runs_with_its_evidence_in_the_scores(monkeypatch):
    monkeypatch.setitem(SUITES, "demo", replace(SUITES["demo"], datasets=(SOURCE, TARGET)))
    folder = full_benchmark("demo", "gadmore-plus", 1, {"gadmore-plus.num_tasks": 100})
    [auroc] = pd.read_parquet(folder / "results.parquet")["auroc"]
    assert auroc > 0.9
    scores = pd.read_parquet(folder / "gadmore-plus/seed-0/scores" / f"{TARGET.name}.parquet")
    assert scores.filter(KINDS).sum(axis=1).to_numpy() == pytest.approx(scores["score"].to_numpy())
    metrics = runs_by_name()["gadmore-plus seed 0"].data.metrics
    assert metrics["tasks"] == 100 and metrics["loss/router"] > 0
