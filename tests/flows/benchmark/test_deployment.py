"""prefect.yaml with the plain Prefect commands, on a real server and a real worker on loopback."""

import httpx
import pandas as pd
import pytest

from gadmore_app.service.processes import answers
from tests.support import (
    ROOT,
    free_port,
    in_background,
    run_command,
    user_environment,
    wait_for,
)


@pytest.mark.usefixtures("mlflow_database")
def test_the_deployment_runs_the_demo_suite_on_a_worker(home, tmp_path, add_prefect_database):
    add_prefect_database(tmp_path / "prefect")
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

    with in_background("prefect", "server", "start", "--port", str(port), env=env, folder=tmp_path):
        wait_for(lambda: answers(f"{api}/health"))
        prefect("work-pool", "create", "gadmore", "--type", "process")
        prefect("--no-prompt", "deploy", "--all")
        deployment = httpx.get(f"{api}/deployments/name/gadmore/full-benchmark").json()
        assert deployment["parameters"] == {"suite": "paper", "methods": "all", "seeds": 5}

        with in_background(
            "prefect", "worker", "start", "--pool", "gadmore", env=env, folder=tmp_path
        ):
            prefect(
                *("deployment", "run", "gadmore/full-benchmark", "--watch", "--watch-interval", 1),
                *("-p", "suite=demo", "-p", "methods=gadmore", "-p", "seeds=1"),
            )
        own = {"deployments": {"name": {"any_": ["full-benchmark"]}}}
        [run] = httpx.post(f"{api}/flow_runs/filter", json=own).json()
        messages = [log["message"] for log in httpx.post(f"{api}/logs/filter").json()]
        artifacts = {one["type"]: one for one in httpx.post(f"{api}/artifacts/filter").json()}

    assert run["state_type"] == "COMPLETED"
    assert any("mean AUROC" in message for message in messages)
    assert "generated-social" in artifacts["markdown"]["data"]
    progress = artifacts["progress"]
    assert (progress["data"], progress["description"]) == (100, "1 of 1 trial, 100% of the work")
    assert f"Done: {progress['description']}" in messages
    [path] = home.glob("runs/*/results.parquet")
    results = pd.read_parquet(path)
    assert len(results) == 3 and (results["auroc"] > 0.8).all()
