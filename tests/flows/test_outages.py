"""A full disk and a lost MLflow server stop a run with a clear error, and keep what it finished."""

from pathlib import Path

import pandas as pd
import pytest

from data_contracts.errors import DiskFullError
from flows import home as home_module
from flows.benchmark.flow import full_benchmark
from flows.mlflow_address import tracking_uri
from flows.tracking import TrackingError
from gadmore_app.cli import main
from gadmore_app.service.processes import answers
from gadmore_core.methods.gadmore import GadMore
from tests.support import free_port, in_background, mlflow_runs, user_environment, wait_for

pytestmark = pytest.mark.usefixtures("prefect_server", "mlflow_database")

REQUEST = ("demo", "gadmore", 2, {"gadmore.training.epochs": 2})


@pytest.fixture
def trainings(monkeypatch):
    """The seeds that were trained. `before[seed]` is called first."""
    fit, seeds, before = GadMore.fit, [], {}

    def watched(self, sources, seed, on_epoch):
        before.pop(seed, lambda: None)()
        seeds.append(seed)
        fit(self, sources, seed, on_epoch)

    monkeypatch.setattr(GadMore, "fit", watched)
    return seeds, before


def finished_seeds(home):
    [path] = home.glob("runs/*/results.parquet")
    return set(pd.read_parquet(path)["seed"])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_disk_that_fills_up(home, trainings):
    seeds, before = trainings
    write = Path.write_bytes
    with pytest.MonkeyPatch.context() as patch:
        before[1] = lambda: patch.setattr(
            Path, "write_bytes", lambda _, data: write(Path("/dev/full"), data)
        )
        with pytest.raises(DiskFullError, match=r"the disk is full at .*model\.safetensors"):
            full_benchmark(*REQUEST)
    assert finished_seeds(home) == {0}
    assert [run.info.status for run in mlflow_runs(tracking_uri())] == [
        "FAILED",
        "FINISHED",
        "FAILED",
    ]
    full_benchmark(*REQUEST)
    assert seeds == [0, 1, 1]


def test_a_disk_that_is_already_full_is_refused_at_once(monkeypatch, capsys):
    monkeypatch.setattr(home_module, "_MIN_FREE_BYTES", 2**70)
    assert main(["up"]) == 2
    assert "the disk is full" in capsys.readouterr().err


def test_an_mlflow_server_that_goes_away_during_training(home, tmp_path, trainings, monkeypatch):
    (seeds, before), port, database = trainings, free_port(), tracking_uri()
    server = ("server", "--backend-store-uri", database, "--workers", 1, "--port", port)
    server += ("--no-serve-artifacts", "--default-artifact-root", (home / "artifacts").as_uri())
    env = user_environment(home, MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false")
    with in_background("mlflow", *server, env=env, folder=tmp_path) as process:
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/health"))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        before[1] = lambda: process.terminate() or process.wait()
        with pytest.raises(TrackingError, match=f"cannot use MLflow at http://127.0.0.1:{port}"):
            full_benchmark(*REQUEST)
    assert finished_seeds(home) == {0}

    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    full_benchmark(*REQUEST)
    assert seeds == [0, 1]
    assert "RUNNING" not in [run.info.status for run in mlflow_runs(database)]
