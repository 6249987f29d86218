"""`gadmore retrain` under SIGKILL, and twice at once. It passes through every stage there is."""

import subprocess
import sys

import psutil
import pytest
from mlflow import MlflowClient

from flows.datasets.download import git_blob_id
from tests.support import mlflow_runs, planted_graph, save_graph, user_environment

# The command, with a mirrored source graph added to the demo, and killed inside a named function.
COMMAND = """
import os, pkgutil, signal, sys
from dataclasses import replace
import gadmore_app.cli, gadmore_app.local_flow
from flows.datasets.catalogue import Dataset, RemoteFile
from flows.datasets.suites import SUITES

blob_id, victim = sys.argv[1:]
mirrored = Dataset("mirrored", "source", "generated", RemoteFile("mirror/g.npz", blob_id))
SUITES["demo"] = replace(SUITES["demo"], datasets=(SUITES["demo"].datasets[1], mirrored))

def resolve_and_arm(entrypoint):
    flow = pkgutil.resolve_name(entrypoint)
    pkgutil.resolve_name("flows.retraining.validation").NUM_GENERATED = 1
    if victim:
        owner, _, name = victim.rpartition(".")
        setattr(pkgutil.resolve_name(owner), name, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    return flow

gadmore_app.local_flow.resolve_name = resolve_and_arm
command = "retrain --suite demo --method gadmore --set training.epochs=3"
sys.exit(gadmore_app.cli.main(command.split()))
"""
VICTIMS = {
    "download": "flows.datasets.download.git_blob_id",  # its scratch file is written by then
    "preprocessing": "flows.cache._prepared.write_matrices",  # between an entry's two files
    "training": "gadmore_core.paper.training:Trainer._expert_state",
    "registration": "flows.tracking:Version.make_champion",
}


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    file = save_graph(tmp_path_factory.mktemp("mirror") / "g.npz", planted_graph())

    def start(home, victim="", **variables):
        env = user_environment(home, GADMORE_DATA_MIRROR=file.parent, **variables)
        command = [sys.executable, "-c", COMMAND, git_blob_id(file), victim]
        with (file.parent / "log").open("a") as log:
            return subprocess.Popen(command, env=env, stdout=log, stderr=log)

    start.log = file.parent / "log"
    return start


@pytest.fixture(scope="module")
def undisturbed(start, tmp_path_factory):
    """The home of two first runs at once."""
    home = tmp_path_factory.mktemp("empty")
    statuses = [process.wait() for process in [start(home), start(home)]]
    assert statuses == [0, 0], start.log.read_text()
    return f"sqlite:///{home}/mlflow.db"


def registered(store):
    client = MlflowClient(store, store)
    aliases = [model.aliases for model in client.search_registered_models()]
    return [version.tags["weights_sha256"] for version in client.search_model_versions()], aliases


def test_two_first_runs_at_once_both_succeed_and_register_one_model(undisturbed):
    assert [run.info.status for run in mlflow_runs(undisturbed)] == ["FINISHED"] * 2
    weights, aliases = registered(undisturbed)
    assert len(weights) == 1 and aliases == [{"champion": 1}]


def test_a_rerun_after_a_kill_in_each_stage_finishes_the_same_work(
    start, undisturbed, home, add_prefect_database
):
    from prefect.settings import get_current_settings

    add_prefect_database(home / "prefect")
    store, shared = f"sqlite:///{home}/mlflow.db", get_current_settings().api.url
    for stage, victim in VICTIMS.items():
        # The first leaves its private Prefect server behind. The others save the time to start one.
        variables = {} if stage == "download" else {"PREFECT_API_URL": shared}
        assert start(home, victim, **variables).wait() == -9, start.log.read_text()
        assert [run.info.status for run in mlflow_runs(store)].count("RUNNING") == 1
        assert not any(registered(store)[1])

    assert start(home).wait() == 0, start.log.read_text()
    *killed, last = mlflow_runs(store)
    assert [run.info.status for run in (*killed, last)] == ["KILLED"] * 4 + ["FINISHED"]
    assert registered(store) == registered(undisturbed)
    assert [hit for name, hit in last.data.metrics.items() if name.startswith("cached/")] == [1] * 3
    assert list(home.rglob("*.partial")) == []
    left = [one.info for one in psutil.process_iter(["environ", "cmdline"])]
    assert [one for one in left if (one["environ"] or {}).get("GADMORE_HOME") == str(home)] == []
