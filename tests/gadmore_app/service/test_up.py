"""`gadmore up`, and all that a team does with it, on real servers on loopback."""

import json
import shutil
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import httpx
import numpy as np
import pandas as pd
import psutil
import pytest
import yaml
from mlflow import MlflowClient
from mlflow.artifacts import download_artifacts
from pandas.testing import assert_frame_equal
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from gadmore_app.service.processes import answers
from gadmore_core import Detector, read_graph
from tests.flows.recording_server import recording_server, with_proxies
from tests.support import (
    EXAMPLE,
    ROOT,
    SCRIPTS,
    free_port,
    in_background,
    mlflow_runs,
    planted_graph,
    run_command,
    user_environment,
    wait_for,
)

CHAMPION = "models:/gadmore@champion"


@pytest.fixture(scope="module")
def proxy():
    with recording_server() as server:
        yield server


@pytest.fixture(scope="module")
def service(tmp_path_factory, proxy):
    """Started behind a proxy, with an unrelated `flows` package in its folder and on its path."""
    home, work = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work")
    (work / "flows").mkdir()
    (work / "flows" / "__init__.py").write_text("raise SystemExit('the wrong flows')")
    prefect, mlflow = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    up = ("up", "--prefect-port", httpx.URL(prefect).port, "--mlflow-port", httpx.URL(mlflow).port)
    proxies = dict.fromkeys(["http_proxy", "HTTPS_PROXY", "ALL_PROXY"], proxy.url)
    env = user_environment(home, PYTHONPATH=work)
    env = with_proxies(env, **proxies, no_proxy="intranet.invalid")
    with in_background("gadmore", *up, env=env, folder=work) as process:
        log = work / "up.log"
        wait_for(lambda: "Ready" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        lines = [line.split()[-1] for line in log.read_text().splitlines() if "export " in line]
        env |= dict(line.split("=") for line in lines)
        env["PREFECT_HOME"] = str(work / "prefect")
        yield SimpleNamespace(**locals(), api=f"{prefect}/api")


def scheduled_run(service, name, parameters):
    """Give a deployment a schedule that fires once, and wait until that run has completed."""
    deployment = deployment_of(service, name)
    url = f"{service.api}/deployments/{deployment['id']}"
    start = datetime.now(UTC) + timedelta(seconds=8)
    schedule = {
        "schedule": {"rrule": f"DTSTART:{start:%Y%m%dT%H%M%SZ}\nRRULE:FREQ=DAILY;COUNT=1"},
        "parameters": parameters,
    }
    httpx.post(f"{url}/schedules", json=[schedule]).raise_for_status()
    httpx.post(f"{url}/schedule").raise_for_status()  # the scheduler's own step, without its wait

    ended = {
        "flow_runs": {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}},
        "deployments": {"id": {"any_": [deployment["id"]]}},
    }
    with httpx.Client() as poller:  # Making a client for each poll would take a third of a core.
        [run] = wait_for(
            lambda: [
                run
                for run in poller.post(f"{service.api}/flow_runs/filter", json=ended).json()
                if parameters.items() <= run["parameters"].items()
            ]
        )
    assert run["state_type"] == "COMPLETED", (service.home / "logs" / "worker.log").read_text()
    return run


@pytest.fixture(scope="module")
def champion(service):
    """A scheduled run's model. It loses to the bundled detector, so it is promoted by hand."""
    run = scheduled_run(service, "retrain", {"suite": "demo", "settings": {"num_tasks": 5}})
    client = MlflowClient(service.mlflow)
    first = client.get_model_version_by_alias("gadmore", "champion")
    done = run_command("gadmore", "rollback", "--to", 2, env=service.env)
    assert done.returncode == 0, done.stderr
    version = client.get_model_version_by_alias("gadmore", "champion")
    folder = service.home / "artifacts" / version.run_id / "artifacts" / "model"
    detector = Detector.load(folder / "data" / "model.safetensors")
    return SimpleNamespace(run=run, first=first, version=version, folder=folder, detector=detector)


def test_it_deploys_four_flows_and_schedules_retraining_and_monitoring(service):
    deployments = httpx.post(f"{service.api}/deployments/filter").json()
    schedules = {
        one["name"]: [s["schedule"]["cron"] for s in one["schedules"]] for one in deployments
    }
    assert schedules == {
        "full-benchmark": [],
        "monitor": ["0 6 * * *"],
        "retrain": ["0 3 * * 1"],
        "score": [],
    }
    pool = f"{service.api}/work_pools/gadmore"
    assert (
        "env" in wait_for(lambda: httpx.get(pool).json()["base_job_template"])["job_configuration"]
    )
    for server in (service.mlflow, service.prefect):
        page = httpx.get(server, headers={"Accept": "text/html"}, follow_redirects=True)
        assert "<html" in page.text


def deployment_of(service, name):
    return httpx.get(f"{service.api}/deployments/name/gadmore/{name}").json()


def submit(service, name, /, **request):
    url = f"{service.api}/deployments/{deployment_of(service, name)['id']}/create_flow_run"
    return httpx.post(url, json=request, timeout=60)


def test_the_run_forms_offer_choices_and_have_a_box_for_every_parameter(service):
    forms = {
        name: deployment_of(service, name)["parameter_openapi_schema"]["properties"]
        for name in ("full-benchmark", "retrain", "score", "monitor")
    }
    benchmark = forms["full-benchmark"]
    assert "demo" in benchmark["suite"]["anyOf"][0]["enum"]
    assert "gcn" in benchmark["methods"]["anyOf"][1]["items"]["enum"]
    assert "download" in benchmark["suite"]["description"]
    assert forms["retrain"]["method"]["enum"] == ["gadmore-plus", "gadmore"]
    assert '"object"' not in json.dumps(forms)  # Prefect draws no box for that type.


def test_a_misspelt_parameter_is_refused_on_submission(service):
    answer = submit(service, "monitor", parameters={"budgt": 1})
    assert answer.is_client_error and "'budgt' was unexpected" in answer.text


def test_a_run_that_is_submitted_while_the_database_is_busy_is_accepted(service):
    later = {"type": "SCHEDULED", "state_details": {"scheduled_time": "2999-01-01T00:00:00Z"}}
    log = service.home / "logs" / "prefect.log"
    with (
        ThreadPoolExecutor(1) as pool,
        closing(sqlite3.connect(service.home / "prefect" / "prefect.db", timeout=60)) as writer,
    ):
        writer.execute("BEGIN IMMEDIATE")
        answer = pool.submit(submit, service, "monitor", name="patient", state=later)
        wait_for(lambda: answer.done() or "/create_flow_run" in log.read_text())
    assert answer.result().status_code == 201
    runs = httpx.post(f"{service.api}/flow_runs/filter").json()
    assert [run["name"] for run in runs].count("patient") == 1


def test_it_listens_on_loopback_alone(service):
    children = psutil.Process(service.process.pid).children(recursive=True)
    sockets = [
        one for child in children for one in child.net_connections() if one.status == "LISTEN"
    ]
    listening = {f"http://{one.laddr.ip}:{one.laddr.port}" for one in sockets}
    assert listening == {service.prefect, service.mlflow}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Host": "example.org", "Origin": "http://example.org"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_only_its_own_pages_can_use_either_server(service, headers):
    for server, path in (
        (service.prefect, "/api/flow_runs/filter"),
        (service.mlflow, "/api/2.0/mlflow/experiments/search"),
    ):
        body = {"max_results": 1} if server == service.mlflow else {}
        assert httpx.post(server + path, json=body, headers=headers).status_code == 403
        assert httpx.post(server + path, json=body, headers={"Origin": server}).status_code == 200


def test_another_page_cannot_open_a_websocket(service):
    url = f"{service.api}/events/in".replace("http", "ws", 1)
    opened = []
    with pytest.raises(InvalidStatus, match="403"):
        for origin in (service.prefect, "https://example.org"):
            with connect(url, subprotocols=["prefect"], origin=origin):
                opened.append(origin)
    assert opened == [service.prefect]


def test_a_second_start_on_the_same_home_disturbs_nothing(service):
    done = run_command("gadmore", *service.up, env=service.env)
    assert done.returncode == 2
    assert "already running" in done.stderr and str(service.up[2]) in done.stderr
    assert answers(f"{service.api}/health")


@pytest.mark.parametrize("flag", ["--prefect-port", "--mlflow-port"])
def test_a_taken_port_is_named(home, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ports = {"--prefect-port": free_port(), "--mlflow-port": free_port(), flag: port}
        arguments = [part for pair in ports.items() for part in pair]
        done = run_command("gadmore", "up", *arguments, env=user_environment(home))
    assert done.returncode == 2
    assert f"port {port}" in done.stderr and flag in done.stderr and "Traceback" not in done.stderr


def test_a_schedule_fires_and_registers_a_model_with_a_card_and_no_pickle(champion):
    assert champion.run["auto_scheduled"] and champion.run["name"] == "retrain gadmore-plus"
    assert "ships with gadmore" in champion.first.description
    assert champion.version.description.startswith("**Restored")
    assert "generated-papers" in champion.version.description
    files = {path.suffix for path in champion.folder.rglob("*") if path.is_file()}
    assert files == {"", ".yaml", ".txt", ".md", ".py", ".safetensors", ".whl"}
    assert "signature:" in (champion.folder / "MLmodel").read_text()


def test_a_client_gets_a_model_from_the_server_and_needs_no_disk_in_common(service, champion):
    run = MlflowClient(service.mlflow).get_run(champion.version.run_id)
    assert run.info.artifact_uri == f"mlflow-artifacts:/{run.info.run_id}/artifacts"
    copy = download_artifacts(
        champion.version.source, dst_path=service.work, tracking_uri=service.mlflow
    )
    weights = "data/model.safetensors"
    assert Path(copy) != champion.folder
    assert Path(copy, weights).read_bytes() == (champion.folder / weights).read_bytes()


def test_the_command_line_scores_with_the_champion_as_python_does(service, champion):
    arguments = ("score", EXAMPLE[0], "--nodes", EXAMPLE[1], "--model", CHAMPION, "-o", "s.parquet")
    done = run_command("gadmore", *arguments, env=service.env, cwd=service.work)
    assert done.returncode == 0, done.stderr
    expected = champion.detector.score(read_graph(*EXAMPLE))
    assert_frame_equal(pd.read_parquet(service.work / "s.parquet"), expected, check_exact=True)


def test_the_served_champion_scores_as_python_does(service, champion):
    port, graph = free_port(), planted_graph().graph
    serve = ("models", "serve", "-m", CHAMPION, "--env-manager", "local", "-p", port)
    env = service.env | {"MLFLOW_ALLOW_PICKLE_DESERIALIZATION": "false"}
    env["PATH"] = f"{SCRIPTS}:{env['PATH']}"

    def ask(**inputs):
        url = f"http://127.0.0.1:{port}/invocations"
        return httpx.post(url, json={"inputs": inputs}, timeout=120).json()

    edges, nodes = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in EXAMPLE)
    with in_background("mlflow", *serve, env=env, folder=service.work):
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/ping"))
        of_arrays = ask(x=graph.x.tolist(), edge_index=graph.edge_index.tolist())
        of_tables = ask(edges=edges.to_dict("records"), nodes=nodes.to_dict("list"))
        refusals = [ask(x=[[1], [2]], edge_index=[[0.7], [1]]), ask(edges=str(EXAMPLE[0]))]
        refusals.append(ask(edges=edges.to_dict("list"), node=nodes.to_dict("list")))

    for answer, given in ((of_arrays, graph), (of_tables, read_graph(*EXAMPLE))):
        served, expected = pd.DataFrame(answer["predictions"]), champion.detector.score(given)
        for column in ("node_id", "score", "flagged", "reason"):
            assert np.array_equal(served[column], expected[column])
    assert "names node 0.7" in refusals[0]["message"]
    assert "list of records" in refusals[1]["message"]
    assert "there is no input 'node'" in refusals[2]["message"]


def test_the_score_deployment_uses_the_champion_and_fails_for_a_bad_file(service, champion):
    folder = service.work / "graphs"
    folder.mkdir()
    (folder / "broken.npz").write_text("not a graph")
    shutil.copy(EXAMPLE[0], folder / "march.csv")
    run = ("deployment", "run", "gadmore/score", "--watch", "--watch-interval", 1)
    done = run_command("prefect", *run, "-p", f"path={folder}", env=service.env)
    assert done.returncode == 1

    runs = {one.info.run_name: one for one in mlflow_runs(service.mlflow)}
    statuses = [runs[name].info.status for name in (f"score {folder}", "broken.npz", "march.csv")]
    assert statuses == ["FAILED", "FAILED", "FINISHED"]
    assert runs["march.csv"].data.params["model"] == "models:/gadmore/2"
    summary = httpx.get(f"{service.api}/artifacts/scores/latest").json()["data"]
    parent, child = (runs[name].info for name in (f"score {folder}", "march.csv"))
    pages = f"{service.mlflow}/#/experiments/{parent.experiment_id}/runs"
    assert f"({pages}/{parent.run_id})" in summary
    assert f"({pages}/{child.run_id}/artifacts/march.csv.report.html)" in summary
    [logged] = service.home.glob("artifacts/*/artifacts/march.csv.scores.csv")
    expected = champion.detector.score(read_graph(EXAMPLE[0]))["score"]
    assert pd.read_csv(logged)["score"].to_numpy() == pytest.approx(expected.to_numpy())


def test_a_schedule_runs_the_monitor_and_its_alerts_reach_mlflow(service):
    (folder := service.work / "arrivals").mkdir()
    shutil.copy(EXAMPLE[0], folder)
    given = {"folder": str(folder), "name": "bank", "nodes": str(EXAMPLE[1])}
    assert scheduled_run(service, "monitor", given)["auto_scheduled"]
    [run] = [one for one in mlflow_runs(service.mlflow) if one.info.run_name == "monitor bank"]
    scores = Detector.pretrained().score(read_graph(*EXAMPLE))
    logged = service.home / "artifacts" / run.info.run_id / "artifacts" / "alerts.csv"
    alerts = pd.read_csv(logged, dtype=str)
    assert alerts["node_id"].tolist() == scores["node_id"][scores["flagged"]].tolist()
    assert (run.data.metrics["rows/new"], run.data.metrics["alerts"]) == (2238, len(alerts))


def test_sigterm_stops_every_child_and_ends_the_run_in_progress(service):
    endless = {
        "suite": "demo\n",
        "methods": "gadmore",
        "settings": {"gadmore.training.epochs": 99999},
    }
    submit(service, "full-benchmark", name="my-trial", parameters=endless).raise_for_status()
    wait_for(lambda: "gadmore seed 0" in [run.info.run_name for run in mlflow_runs(service.mlflow)])

    children = psutil.Process(service.process.pid).children(recursive=True)
    service.process.terminate()
    assert service.process.wait(timeout=90) == 0
    assert len(children) >= 4
    assert [one for one in children if one.is_running() and one.status() != "zombie"] == []
    runs = mlflow_runs(f"sqlite:///{service.home}/mlflow.db")
    assert [run.info.status for run in runs[-2:]] == ["KILLED", "KILLED"]


def test_a_restart_finds_that_run_ended_and_drops_the_deployments_that_left_the_file(service):
    config = yaml.safe_load((ROOT / "prefect.yaml").read_text())
    config["deployments"] = config["deployments"][:1]
    (service.work / "mine.yaml").write_text(yaml.safe_dump(config))
    again = (*service.up, "--deployments", "mine.yaml")
    env = service.env | {"PREFECT_HOME": str(service.home / "prefect")}
    with in_background("gadmore", *again, env=env, folder=service.work) as process:
        wait_for(lambda: "Ready" in service.log.read_text() or process.poll() is not None)
        deployments = httpx.post(f"{service.api}/deployments/filter").json()
        runs = httpx.post(f"{service.api}/flow_runs/filter").json()
        assert len(mlflow_runs(service.mlflow)) >= 2
    assert [one["name"] for one in deployments] == ["full-benchmark"]
    assert [run["state_type"] for run in runs if run["name"] == "my-trial"] == ["CRASHED"]


def test_nothing_that_was_done_with_the_service_went_through_the_proxy(service, champion, proxy):
    assert proxy.requests == []
    assert service.env["no_proxy"].startswith("intranet.invalid,")
