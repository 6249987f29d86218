"""The `gadmore` command, run as a user runs it."""

import subprocess
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from mlflow import MlflowClient
from pandas.testing import assert_frame_equal

from gadmore_app.cli import main
from gadmore_core import Detector, read_graph
from tests.flows.recording_server import recording_server, with_proxies
from tests.support import SCRIPTS, run_command, user_environment

TARGETS = ["generated-citations", "generated-social", "generated-accounts"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory, add_prefect_database):
    """Two runs on one home, behind a proxy, from a folder that holds an unrelated `flows`."""
    home, work = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work")
    add_prefect_database(home / "prefect")
    (work / "flows").mkdir()
    (work / "flows" / "__init__.py").write_text("raise SystemExit('the wrong flows')")
    outputs = []
    with recording_server() as proxy:
        env = with_proxies(user_environment(home), HTTP_PROXY=proxy.url)
        for seeds, name in ((2, "first"), (1, "second")):
            arguments = ("--suite", "demo", "--methods", "gadmore", "--seeds", seeds, "-o", name)
            done = run_command("gadmore", "benchmark", *arguments, env=env, cwd=work)
            assert done.returncode == 0, done.stderr
            outputs.append(done)

    client = MlflowClient(f"sqlite:///{home}/mlflow.db")
    experiment = client.get_experiment_by_name("gadmore-benchmark").experiment_id
    runs = client.search_runs([experiment], order_by=["start_time"])
    return SimpleNamespace(
        home=home, work=work, outputs=outputs, client=client, runs=runs, proxy=proxy
    )


def artifact(run, name):
    return Path(run.info.artifact_uri.removeprefix("file://")) / name


def test_it_shows_progress_a_table_and_how_to_open_mlflow(demo):
    done = demo.outputs[0]
    assert "seed 1: training on" in done.stderr
    assert "Done: 1 of 2 trials, 50% of the work" in done.stderr
    assert "Traceback" not in done.stderr and "Warning" not in done.stderr
    assert all(text in done.stdout for text in [*TARGETS, "AUROC", "mean of 3", "are generated"])
    assert f"--backend-store-uri sqlite:///{demo.home}/mlflow.db" in done.stdout
    assert sorted(path.name for path in demo.work.iterdir()) == ["first", "flows", "second"]


def test_the_private_servers_traffic_and_password_never_reach_the_proxy(demo):
    assert demo.proxy.requests == []


def test_the_results_have_one_row_per_method_graph_and_seed(demo):
    results = pd.read_parquet(demo.work / "first" / "results.parquet")
    assert list(results) == ["method", "dataset", "seed", "auroc", "auprc"]
    assert results[["method", "dataset", "seed"]].to_numpy().tolist() == [
        ["gadmore", name, seed] for seed in (0, 1) for name in TARGETS
    ]
    assert results["auroc"].between(0.8, 1).all()


def test_a_second_run_reuses_the_cache_and_repeats_the_scores(demo):
    first, seed_0, seed_1, second, again = demo.runs
    for parent, expected in ((first, 0), (second, 1)):
        hits = [hit for name, hit in parent.data.metrics.items() if name.startswith("cached/")]
        assert hits == [expected] * 5
    assert [run.data.metrics["cached/model"] for run in (seed_0, again)] == [0, 1]
    assert len(demo.client.get_metric_history(again.info.run_id, "loss/total")) == 40
    for name in ("model.safetensors", *(f"scores/{target}.parquet" for target in TARGETS)):
        assert artifact(again, name).read_bytes() == artifact(seed_0, name).read_bytes()
        assert artifact(seed_1, name).read_bytes() != artifact(seed_0, name).read_bytes()


def test_the_parent_run_records_data_code_and_tables(demo):
    parent = demo.runs[0]
    results = pd.read_parquet(artifact(parent, "results.parquet"))
    assert parent.data.metrics["auroc/gadmore/mean"] == pytest.approx(results["auroc"].mean())
    assert parent.data.params["suite"] == "demo"
    assert len(parent.data.params["graph.generated-social.sha256"]) == 64
    assert parent.data.params["graph.generated-social.add_self_loops"] == "True"
    assert {"code.gadmore", "code.source_digest", "code.torch"} <= parent.data.tags.keys()
    for name in ("table-3.parquet", "score-distributions.png", "expert-use.png"):
        assert artifact(parent, name).read_bytes() == (demo.work / "first" / name).read_bytes()
    assert "mean of 3" in artifact(parent, "gadmore-summary.md").read_text(encoding="utf-8")
    assert {run.info.status for run in demo.runs} == {"FINISHED"}


def test_the_parent_run_lists_its_results_before_its_timings(demo):
    names = list(demo.runs[0].data.metrics)  # in the order of MLflow's overview
    assert names[:2] == ["auroc/gadmore/mean", "auprc/gadmore/mean"]
    assert [name.startswith(("seconds/", "cached/")) for name in names] == [False] * 8 + [True] * 20
    assert not list(demo.home.glob("runs/*/.*"))


def test_a_child_run_records_settings_curves_metrics_and_timings(demo):
    parent, _, child = demo.runs[:3]
    assert child.data.tags["mlflow.parentRunId"] == parent.info.run_id
    assert {
        "seed": "1",
        "model.width": "64",
        "training.epochs": "40",
    }.items() <= child.data.params.items()
    contexts = [graph.tags[0].value for graph in child.inputs.dataset_inputs]
    assert sorted(contexts) == ["evaluation"] * 3 + ["training"] * 2

    losses = ("embedding", "feature", "structure", "contrastive", "gate", "total")
    curves = [f"loss/{name}" for name in losses]
    curves += [f"{kind}/expert_{index}" for kind in ("curvature", "load") for index in range(5)]
    for name in curves:
        history = demo.client.get_metric_history(child.info.run_id, name)
        assert sorted(point.step for point in history) == list(range(1, 41))

    results = pd.read_parquet(demo.work / "first" / "results.parquet").query("seed == 1")
    for row in results.itertuples():
        assert child.data.metrics[f"auroc/{row.dataset}"] == row.auroc
        assert child.data.metrics[f"auprc/{row.dataset}"] == row.auprc
        assert child.data.metrics[f"seconds/score/{row.dataset}"] > 0
    assert child.data.metrics["seconds/train"] > 0


def test_the_logged_model_gives_the_logged_scores_in_python(demo):
    child = demo.runs[1]
    graph = read_graph(demo.home / "generated" / "generated-social.npz")
    logged = pd.read_parquet(artifact(child, "scores/generated-social.parquet"))
    assert_frame_equal(
        Detector.load(artifact(child, "model.safetensors")).score(graph)[
            ["node_id", "score", "rank"]
        ],
        logged,
        check_exact=True,
    )


def test_a_missing_source_stops_the_run_with_one_message(demo):
    env = user_environment(demo.home)
    done = run_command("gadmore", "benchmark", "--suite", "paper", env=env, cwd=demo.work)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    message = done.stderr.splitlines()[-1]
    assert all(
        text in message for text in ("source graph pubmed", "pubmed.mat", "GADMORE_DATA_MIRROR")
    )


def test_a_terminated_run_is_marked_killed_and_leaves_no_process_behind(demo):
    arguments = ["--suite", "demo", "--methods", "gadmore", "--set", "gadmore.training.epochs=9999"]
    command = [SCRIPTS / "gadmore", "benchmark", *arguments]
    env = user_environment(demo.home)
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        assert any("training on" in line for line in process.stderr)
        process.terminate()
        # The pipe closes only when the Prefect server, which shares it, has gone too.
        assert process.stderr.read() == "gadmore: interrupted\n"
    assert process.returncode == 1
    experiment = demo.runs[0].info.experiment_id
    newest = demo.client.search_runs([experiment], order_by=["start_time DESC"], max_results=2)
    assert [run.info.status for run in newest] == ["KILLED", "KILLED"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--methods", "magic"], "no method 'magic'"),
        (["--seeds", "0"], "count from 1"),
        (["--set", "gadmore.model.depth=3"], "no setting model.depth"),
        (["-o", __file__], "choose another -o"),
    ],
)
def test_a_mistake_is_refused_before_any_work(arguments, message, capsys, home):
    assert main(["benchmark", "--suite", "demo", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not home.exists()
