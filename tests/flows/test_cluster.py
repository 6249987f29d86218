"""The flows on a real Dask cluster of two worker processes on loopback."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import dask
import pandas as pd
import pytest
import torch
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal

from data_contracts.errors import UserError
from flows.batch.flow import score_graphs
from flows.benchmark.flow import full_benchmark
from flows.cluster import SCHEDULER_VARIABLE, check_workers, mismatch
from flows.study.flow import run_study
from tests.support import EXAMPLE, mlflow_runs, wait_for

pytestmark = pytest.mark.usefixtures("prefect_server")

REQUEST = ("demo", "gadmore,gcn,gadmore-norm", 2)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("shared")
    # Sums depend on the number of threads, so the workers get as many as this process has.
    threads = str(torch.get_num_threads())
    with (
        pytest.MonkeyPatch.context() as patch,
        dask.config.set({"distributed.nanny.pre-spawn-environ.OMP_NUM_THREADS": threads}),
        dask.config.set({"distributed.nanny.pre-spawn-environ.MKL_NUM_THREADS": threads}),
    ):
        patch.setenv("GADMORE_HOME", str(home))
        local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0}
        with (
            LocalCluster(
                n_workers=2, threads_per_worker=1, env={"GADMORE_HOME": str(home)}, **local
            ) as workers,
            Client(workers, set_as_default=False) as client,
        ):
            yield client, home


@pytest.fixture
def on_cluster(cluster, monkeypatch):
    def switch():
        monkeypatch.setenv(SCHEDULER_VARIABLE, cluster[0].scheduler.address)
        monkeypatch.setenv("GADMORE_HOME", str(cluster[1]))

    return switch


def test_the_benchmark_gives_the_same_results_though_a_worker_is_lost(cluster, on_cluster):
    (client, home), alone = cluster, full_benchmark(*REQUEST)
    on_cluster()
    pids = client.run(os.getpid)

    def kill_a_worker_that_trains():
        wait_for(lambda: len(list(home.glob("cache/models/*/"))) == 2)
        os.kill(next(iter(pids.values())), signal.SIGKILL)

    with ThreadPoolExecutor(1) as pool:
        killed = pool.submit(kill_a_worker_that_trains)
        spread = full_benchmark(*REQUEST)
    killed.result()

    for name in (
        "results.parquet",
        "few_shot.parquet",
        "gcn/seed-1/scores/generated-social.parquet",
    ):
        assert_frame_equal(
            *(pd.read_parquet(folder / name) for folder in (alone, spread)), check_exact=True
        )
    statuses = [run.info.status for run in mlflow_runs(f"sqlite:///{home}/mlflow.db")]
    assert sorted(statuses) == ["FINISHED"] * 7 + ["KILLED"]


def test_a_study_and_batch_scoring_run_on_the_workers(cluster, on_cluster, tmp_path):
    on_cluster()
    shutil.copy(EXAMPLE[0], tmp_path / "march.csv")
    (tmp_path / "broken.npz").touch()
    before = len(cluster[0].get_task_stream())
    with pytest.raises(UserError, match=r"1 of 2 graphs could not be scored: broken\.npz"):
        score_graphs(str(tmp_path))
    folder = run_study("curvature", "demo", 1, {"curvature.epochs": 1})
    assert pd.read_parquet(folder / "curvature.parquet")["dataset"].nunique() == 3
    assert len(cluster[0].get_task_stream()) - before == 2 + 3


def test_workers_with_another_home_are_refused(cluster, monkeypatch):
    monkeypatch.setenv(SCHEDULER_VARIABLE, cluster[0].scheduler.address)
    with pytest.raises(UserError, match="as GADMORE_HOME, and the flow has"):
        full_benchmark(*REQUEST)


def test_a_worker_with_a_private_folder_at_the_homes_path_is_refused(cluster, on_cluster):
    (client, home), aside = cluster, cluster[1].with_name("aside")

    def run_without_the_mount(*arguments):
        home.rename(aside)
        try:
            return client.run(*arguments)
        finally:
            shutil.rmtree(home, ignore_errors=True)
            aside.rename(home)

    on_cluster()
    check_workers(client, "")
    unmounted = SimpleNamespace(wait_for_workers=client.wait_for_workers, run=run_without_the_mount)
    with pytest.raises(UserError, match="does not see the flow's files"):
        check_workers(unmounted, "")


@pytest.mark.parametrize(
    ("store", "prefect", "needed"),
    [
        ("sqlite:////shared/mlflow.db", "http://head:4200/api", "MLFLOW_TRACKING_URI"),
        ("http://head:5000", "http://127.0.0.1:4200/api", "PREFECT_API_URL"),
        ("http://head:5000", "http://head:4200/api", None),
    ],
)
def test_a_worker_on_another_machine_needs_servers_that_it_can_reach(store, prefect, needed):
    ours = {"machine": "head", "MLFLOW_TRACKING_URI": store}
    assert mismatch(ours, ours, prefect) is None
    problem = mismatch(ours, ours | {"machine": "other"}, prefect)
    assert needed in problem if needed else problem is None
