"""prefect.yaml's deployment, on a real server and a real worker on loopback."""

import subprocess
import time
from contextlib import contextmanager

import httpx
import pandas as pd
import pytest

from tests.support import ROOT, SCRIPTS, free_port, run_command, user_environment


@contextmanager
def in_background(*arguments, env, folder):
    with (folder / f"{arguments[0]}.log").open("w") as log:
        command = [SCRIPTS / "prefect", *arguments]
        process = subprocess.Popen(command, env=env, cwd=folder, stdout=log, stderr=log)
        try:
            yield
        finally:
            process.terminate()
            process.wait(timeout=60)


def wait_until_healthy(api):
    for _ in range(600):
        try:
            return httpx.get(f"{api}/health").raise_for_status()
        except httpx.HTTPError:
            time.sleep(0.2)
    return pytest.fail("the Prefect server did not start")


def test_the_deployment_runs_the_demo_suite_on_a_worker(home, tmp_path):
    port = free_port()
    api = f"http://127.0.0.1:{port}/api"
    env = user_environment(
        home,
        PREFECT_HOME=tmp_path / "prefect",
        PREFECT_API_URL=api,
        PREFECT_SERVER_CORS_ALLOWED_ORIGINS=f"http://127.0.0.1:{port}",
        PREFECT_SERVER_UI_ENABLED="false",
        PREFECT_WORKER_QUERY_SECONDS=1,
    )

    def prefect(*arguments):
        done = run_command("prefect", *arguments, env=env, cwd=ROOT)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with in_background("server", "start", "--port", str(port), env=env, folder=tmp_path):
        wait_until_healthy(api)
        prefect("work-pool", "create", "gadmore", "--type", "process")
        prefect("--no-prompt", "deploy", "--all")
        deployment = httpx.get(f"{api}/deployments/name/gadmore/full-benchmark").json()
        assert deployment["parameters"] == {"suite": "paper", "methods": "all", "seeds": 5}

        with in_background("worker", "start", "--pool", "gadmore", env=env, folder=tmp_path):
            prefect(
                *("deployment", "run", "gadmore/full-benchmark", "--watch"),
                *("-p", "suite=demo", "-p", "methods=gadmore", "-p", "seeds=1"),
            )
        [run] = httpx.post(f"{api}/flow_runs/filter").json()
        messages = [log["message"] for log in httpx.post(f"{api}/logs/filter").json()]
        [artifact] = httpx.post(f"{api}/artifacts/filter").json()

    assert run["state_type"] == "COMPLETED"
    assert any("mean AUROC" in message for message in messages)
    assert "generated-social" in artifact["data"]
    [path] = home.glob("runs/*/results.parquet")
    results = pd.read_parquet(path)
    assert len(results) == 3 and (results["auroc"] > 0.8).all()
