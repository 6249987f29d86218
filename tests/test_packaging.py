import shutil
import subprocess

import pandas as pd
import pytest

from data_contracts.storage.manifests import RunManifest
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from gadmore_core.methods.registry import METHODS
from tests.support import ROOT, run_command, user_environment


def reuse_compiled_loops(site):
    """Copy numba's cache from the checkout. numba uses an entry only if its source is the same."""
    for path in ROOT.glob("gadmore_core/**/__pycache__/*.nb[ci]"):
        copy = site / path.relative_to(ROOT)
        if copy.parent.parent.exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(path, copy)


def test_a_wheel_built_from_a_git_url_runs_the_demo_outside_the_checkout(home, tmp_path):
    """It installs the last commit, and borrows this environment's dependencies."""
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    offline = ("--no-index", "--no-deps", "--no-build-isolation")
    done = run_command(
        "pip", "install", *offline, "--target", site, f"git+{ROOT.as_uri()}", env=None
    )
    assert done.returncode == 0, done.stderr
    packages = {path.name for path in site.iterdir() if path.suffix != ".dist-info"}
    assert packages == {"bin", "data_contracts", "flows", "gadmore_app", "gadmore_core"}

    reuse_compiled_loops(site)
    env = user_environment(home, PYTHONPATH=site)
    arguments = ("benchmark", "--suite", "demo", "--methods", "all", "--seeds", 1, "-o", "out")
    done = run_command(site / "bin" / "gadmore", *arguments, env=env, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (site / "flows" / "benchmark" / "__pycache__").exists()
    assert set(pd.read_parquet(tmp_path / "out" / "results.parquet")["method"]) == set(METHODS)
    for package in ("gadmore_core", "gadmore_app"):
        for page in (
            path for end in ("html", "css", "js") for path in ROOT.glob(f"{package}/**/*.{end}")
        ):
            assert (site / page.relative_to(ROOT)).exists()
    deployments = (site / "gadmore_app" / "service" / "prefect.yaml").read_bytes()
    assert deployments == (ROOT / "prefect.yaml").read_bytes()
    assert (site / BUNDLED_WEIGHTS.relative_to(ROOT)).exists()
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    assert RunManifest.read(tmp_path / "out").code["commit"] == commit
