"""How trials are shared between processes, taken up and shown."""

import multiprocessing
import signal
import threading
from dataclasses import replace

import pandas as pd
import pytest
import torch

from flows.benchmark import runner
from flows.benchmark.flow import full_benchmark
from flows.benchmark.plan import make_plan
from flows.benchmark.schedule import progress, tasks, workload
from flows.benchmark.schedule.order import as_finished
from flows.datasets.catalogue import GENERATED
from flows.datasets.suites import SUITES
from flows.mlflow_address import tracking_uri
from flows.tracking import TrackingError
from tests.support import mlflow_runs, wait_for


@pytest.mark.parametrize(
    ("suite", "methods", "seeds", "threads", "gibibytes", "processes"),
    [
        ("paper", "all", 1, 2, 20, 2),
        ("paper", "all", 1, 1, 20, 1),
        ("paper", "all", 1, 2, 4, 1),
        ("paper", "all", 1, 16, 100, 4),  # With more, all would wait for the longest trial.
        ("paper", "tam,gcn", 1, 2, 20, 1),
        ("paper", "gadmore,gadmore-norm", 1, 2, 20, 1),
        ("paper", "degree,row-count", 1, 2, 20, 1),
        ("demo", "all", 5, 2, 20, 1),
    ],
)
def test_trials_run_side_by_side_only_where_it_pays(
    monkeypatch, suite, methods, seeds, threads, gibibytes, processes
):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    monkeypatch.setattr(workload, "available_bytes", lambda: gibibytes * 2**30)
    assert workload.best_process_count(make_plan(suite, methods, seeds, {})) == processes


def test_the_time_left_follows_the_pace_of_the_work_that_was_not_cached():
    cached, half, waiting = ("a", 0), ("b", 0), ("c", 0)
    expected = {cached: 500, half: 200, waiting: 300}
    text = "1 of 3 trials, 60% of the work, about 1 h 20 min left"
    assert progress.summary(expected, {half: 0.5}, {cached}, 20 * 60) == (0.6, text)
    assert progress.summary(expected, {}, {cached}, 60) == (0.5, "1 of 3 trials, 50% of the work")


def test_a_quick_method_is_taken_up_while_a_slow_one_still_runs():
    release = threading.Event()
    order = as_finished({"slow": [lambda: release.wait(5), lambda: 1 / 0], "quick": [lambda: 1]})
    assert next(order) == ("quick", 0)
    release.set()
    assert list(order) == [("slow", 0), ("slow", 1)]


def test_ctrl_c_ends_the_wait_even_if_a_library_has_system_calls_restarted():
    release, ended = threading.Event(), []
    order = as_finished({"slow": [lambda: ended.append(release.wait(5))]})
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.siginterrupt(signal.SIGINT, False)  # as Polars does
    threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            next(order)
        assert not ended
    finally:
        signal.signal(signal.SIGINT, previous)
        release.set()


@pytest.mark.usefixtures("prefect_server", "mlflow_database")
def test_trials_side_by_side_report_progress_and_end_with_their_flow(home, monkeypatch, caplog):
    datasets = (GENERATED[1], GENERATED[-1])
    monkeypatch.setitem(SUITES, "demo", replace(SUITES["demo"], datasets=datasets))
    monkeypatch.setattr(tasks, "best_process_count", lambda _: 2)
    monkeypatch.setattr(progress, "_MIN_ELAPSED_SECONDS", 0)
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0)

    def fail_once_the_time_left_is_known(*_):
        wait_for(lambda: "min left" in caplog.text)
        raise TrackingError("gone")

    monkeypatch.setattr(runner.tasks, "log_means", fail_once_the_time_left_is_known)
    with pytest.raises(TrackingError, match="gone"):
        full_benchmark("demo", "gat,gcn", 1, {"gat.epochs": 100_000})

    assert multiprocessing.active_children() == []
    [results] = home.glob("runs/*/results.parquet")
    assert pd.read_parquet(results)["method"].tolist() == ["gcn"]
    statuses = {run.info.run_name: run.info.status for run in mlflow_runs(tracking_uri())}
    assert (statuses["gcn seed 0"], statuses["gat seed 0"]) == ("FINISHED", "KILLED")
