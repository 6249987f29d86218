"""A logged model, as MLflow loads it and as MLflow's own scoring server answers for it."""

import json
import subprocess
import sys
from importlib import metadata

import pandas as pd
import pytest
from mlflow import pyfunc
from mlflow.exceptions import MlflowException
from mlflow.pyfunc import scoring_server
from pandas.testing import assert_frame_equal

from flows.tracking import log_model, start_run
from gadmore_core import Detector, read_graph
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from tests.support import ROOT, planted_graph

EDGES = [{"payer": a, "payee": b} for a, b in ("ab", "bc", "cd", "da", "ac")]
NODES = {"id": list("abcd"), "age": [30, 31, 32, 90], "size": [5, 1, 2, 3]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GADMORE_HOME", str(home))
        with start_run("gadmore-test", "log", {}) as run:
            log_model(run, BUNDLED_WEIGHTS, "card")
    return home / "artifacts" / run.id / "artifacts" / "model"


@pytest.fixture(scope="module")
def model(folder):
    return pyfunc.load_model(str(folder))


def post(model, inputs):
    """What the scoring server does with a request's body."""
    body, schema = json.dumps({"inputs": inputs}), model.metadata.get_input_schema()
    return json.loads(scoring_server.invocations(body, "application/json", model, schema).response)


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"edges": EDGES, "node": NODES}, "there is no input 'node'"),
        ({"edges": EDGES, "Options": {"directed": True}}, "there is no input 'Options'"),
        ({"edges": EDGES, "options": {"sender": "payer"}}, "there is no option 'sender'"),
        ({"edges": EDGES, "options": {"directed": "false"}}, "directed must be true or false"),
        ({"edges": EDGES, "options": {"source": ["payer"]}}, "source must be text"),
        ({"edges": EDGES, "options": {"exclude": [1]}}, "exclude must be a list of names"),
        ({"edges": EDGES, "options": "directed"}, "options must map names to values"),
        (EDGES, "no flat table"),
    ],
)
def test_a_bad_request_gets_status_400_and_its_cause(model, inputs, cause):
    with pytest.raises(MlflowException, match=cause) as refusal:
        post(model, inputs)
    assert refusal.value.get_http_status_code() == 400


def test_the_documented_requests_score_as_python_does(model):
    detector = Detector.pretrained()
    tables = {"edges": pd.DataFrame(EDGES), "nodes": pd.DataFrame(NODES)}
    options = {"source": "payee", "target": "payer", "exclude": ["size"], "directed": True}
    expected = detector.score(read_graph(*tables.values(), **options))
    answer = post(model, {"edges": EDGES, "nodes": NODES, "options": options})
    assert [row["score"] for row in answer["predictions"]] == expected["score"].tolist()
    assert_frame_equal(model.predict(tables | {"options": options}), expected)

    graph = planted_graph().graph
    scores = model.predict({"x": graph.x, "edge_index": graph.edge_index})
    assert_frame_equal(scores, detector.score(graph))
    assert "nodes" in model.metadata.get_input_schema().input_names()


def test_its_requirements_are_pinned_and_install_gadmore_without_the_checkout(folder, tmp_path):
    wheel, *pins = (folder / "requirements.txt").read_text().split()
    assert f"torch=={metadata.version('torch').partition('+')[0]}" in pins
    assert all("==" in pin for pin in pins)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "site", wheel], cwd=folder, check=True)
    for name in ("gadmore_core/serving.py", BUNDLED_WEIGHTS.relative_to(ROOT)):
        assert (tmp_path / "site" / name).read_bytes() == (ROOT / name).read_bytes()
    [installed] = metadata.distributions(path=[str(tmp_path / "site")])
    assert installed.requires == metadata.requires("gadmore")
