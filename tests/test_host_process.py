"""gadmore shares a process, and an import path, with its user's own code."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from gadmore_app.own_process import ENVIRONMENT
from tests.support import ROOT, run_command, user_environment

PACKAGES = ("data_contracts", "flows", "gadmore_app", "gadmore_core")

# The libraries that we import change the process too, so they are loaded before the first reading.
IMPORT_EVERYTHING = """
import atexit, gc, importlib, json, logging, os, sys, warnings
import geoopt, matplotlib.figure, mlflow, numba, sklearn.ensemble, sqlalchemy, threadpoolctl, torch
from prefect import flow

def state():
    return {
        "environment": dict(os.environ),
        "collector": [gc.get_threshold(), gc.isenabled(), gc.get_freeze_count()],
        "levels": {name: logging.getLogger(name).level for name in LOGGERS},
        "threads": [torch.get_num_threads(), *(p["num_threads"] for p in POOLS.info())],
        "warnings": repr(warnings.filters),
        "path": list(sys.path),
    }

LOGGERS = ["", "gadmore", *logging.root.manager.loggerDict, "mlflow.store.db.utils"]
POOLS = threadpoolctl.ThreadpoolController()
before = state()
for name in sys.argv[1:]:
    importlib.import_module(name)
print(json.dumps([before, state()]))
"""

FORK_AFTER_SCORING = """
import multiprocessing, torch
from gadmore_core import Detector
from tests.support import planted_graph

def score():
    return detector.score(graph)

torch.set_num_threads(2)
detector, graph = Detector.pretrained(), planted_graph().graph
expected = score()
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(score).get(timeout=60).equals(expected)
assert score().equals(expected) and torch.get_num_threads() == 2
"""


def run_python(code, *arguments, env=None, cwd=ROOT):
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def without_our_variables():
    return {name: value for name, value in os.environ.items() if name not in ENVIRONMENT}


def test_a_folder_called_flows_merges_with_ours(tmp_path):
    (tmp_path / "flows").mkdir()
    (tmp_path / "flows" / "etl.py").touch()
    run_python("import flows.etl, flows.home", cwd=tmp_path)


@pytest.mark.parametrize("file", ["flows/__init__.py", "flows/addresses.py", "flows.py"])
def test_the_command_finds_our_flows_behind_the_users(home, tmp_path, file):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("raise SystemExit('the wrong flows')")
    done = run_command("gadmore", "--help", env=user_environment(home, PYTHONPATH=tmp_path))
    assert done.returncode == 0, done.stderr


def test_importing_every_module_leaves_the_process_as_it_was():
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths]
    names = [name.removesuffix(".__init__") for name in names]
    env = without_our_variables() | {"DO_NOT_TRACK": "1", "OMP_NUM_THREADS": "2"}
    before, after = json.loads(run_python(IMPORT_EVERYTHING, *names, env=env))
    assert after == before


def test_the_command_sets_its_variables_and_keeps_the_users():
    code = (
        "import json, os; from gadmore_app.cli import main;"
        "main(['up', '--deployments', 'missing.yaml']); print(json.dumps(dict(os.environ)))"
    )
    chosen = {"GOMP_SPINCOUNT": "7"}
    found = json.loads(run_python(code, env=without_our_variables() | chosen))
    assert {name: found.get(name) for name in ENVIRONMENT} == ENVIRONMENT | chosen


def test_every_deployment_gives_its_runs_the_same_variables():
    for deployment in yaml.safe_load((ROOT / "prefect.yaml").read_bytes())["deployments"]:
        assert deployment["work_pool"]["job_variables"]["env"].items() >= ENVIRONMENT.items()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_a_forked_worker_gives_its_parents_scores():
    """It used to wait for ever for the OpenMP threads that its parent had started."""
    run_python(FORK_AFTER_SCORING)


def test_a_quick_exit_keeps_the_status_the_output_and_the_clean_up():
    code = """
import atexit, threading
from gadmore_app.own_process import run_and_exit

def program():
    atexit.register(print, "handler")
    threading.Timer(0.2, print, ["thread"]).start()
    print("buffered")
    return 2

run_and_exit(program)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (2, ["buffered", "thread", "handler"])
