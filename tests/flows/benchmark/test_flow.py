"""The flow in this process, on a real temporary Prefect server and a real MLflow database."""

from dataclasses import replace

import pandas as pd
import pytest
from mlflow import MlflowClient
from prefect.testing.utilities import prefect_test_harness

from data_contracts.errors import DatasetUnavailableError
from data_contracts.storage.manifests import RunManifest
from flows.benchmark.flow import full_benchmark
from flows.datasets.catalogue import CATALOGUE, GENERATED
from flows.datasets.suites import SUITES
from flows.tracking import tracking_uri
from gadmore_core.evidence import KINDS
from gadmore_core.methods.gadmore import GadMore

SOURCE, TARGET = GENERATED[0], GENERATED[-1]
ABSENT = {dataset.name: dataset for dataset in CATALOGUE}  # the tests' mirror is empty


@pytest.fixture(scope="module", autouse=True)
def prefect_server():
    with prefect_test_harness(server_startup_timeout=300):
        yield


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


def test_training_sees_only_sources_and_a_failure_keeps_finished_seeds(
    benchmark, home, monkeypatch
):
    fit, sizes = GadMore.fit, []

    def fit_or_fail(self, sources, seed, on_epoch):
        sizes.extend(len(source.columns["x0"]) for source in sources)
        if seed == 1:
            raise RuntimeError("out of luck")
        fit(self, sources, seed, on_epoch)

    monkeypatch.setattr(GadMore, "fit", fit_or_fail)
    with pytest.raises(RuntimeError, match="out of luck"):
        benchmark(SOURCE, TARGET, seeds=2)
    assert sizes == [700, 700]
    [results] = home.glob("runs/*/results.parquet")
    assert pd.read_parquet(results)["seed"].tolist() == [0]
    assert {name: run.info.status for name, run in runs_by_name().items()} == {
        "demo benchmark": "FAILED",
        "gadmore seed 0": "FINISHED",
        "gadmore seed 1": "FAILED",
    }


def test_gadmore_plus_runs_with_its_evidence_in_the_scores(monkeypatch):
    monkeypatch.setitem(SUITES, "demo", replace(SUITES["demo"], datasets=(SOURCE, TARGET)))
    folder = full_benchmark("demo", "gadmore-plus", 1, {"gadmore-plus.num_tasks": 100})
    [auroc] = pd.read_parquet(folder / "results.parquet")["auroc"]
    assert auroc > 0.9
    scores = pd.read_parquet(folder / "gadmore-plus/seed-0/scores" / f"{TARGET.name}.parquet")
    assert scores[list(KINDS)].sum(axis=1).to_numpy() == pytest.approx(scores["score"].to_numpy())
    metrics = runs_by_name()["gadmore-plus seed 0"].data.metrics
    assert metrics["tasks"] == 100 and metrics["loss/router"] > 0
