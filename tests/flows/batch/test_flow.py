"""Batch scoring in this process, on a real Prefect server and a real MLflow database."""

import shutil

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from data_contracts.errors import UserError
from flows.batch.flow import score_graphs
from flows.mlflow_address import tracking_uri
from gadmore_core import Detector, read_graph
from tests.support import EXAMPLE, mlflow_runs, planted_graph, save_graph

pytestmark = pytest.mark.usefixtures("prefect_server")

AWKWARD = "a ![x](y) <img> | `z`.npz"


def test_a_folder_is_scored_past_a_bad_file_and_again_without_its_own_output(home, tmp_path):
    folder = save_graph(tmp_path / "in" / "old" / "graph.npz", planted_graph()).parent.parent
    shutil.copy(EXAMPLE[0], folder / "march.csv")
    shutil.copy(EXAMPLE[1], folder / "march.nodes.csv")
    (folder / AWKWARD).write_text("not a graph")
    request = {"path": str(folder), "output": str(folder / "out"), "top": 5}
    with pytest.raises(UserError, match="1 of 3 graphs could not be scored"):
        score_graphs(**request, options={"source": "sender"})

    scores = pd.read_csv(folder / "out" / "march.csv.scores.csv", dtype={"node_id": str})
    expected = Detector.pretrained().score(read_graph(*EXAMPLE), top=5)
    assert scores[["node_id", "flagged"]].to_dict() == expected[["node_id", "flagged"]].to_dict()
    assert (folder / "out" / "old" / "graph.npz.report.html").exists()
    parent, *children = mlflow_runs(tracking_uri())
    assert [run.info.status for run in (parent, *children)] == ["FAILED"] * 2 + ["FINISHED"] * 2
    assert parent.data.params["model"] == "the bundled detector"
    assert (parent.data.metrics["graphs/failed"], parent.data.metrics["flagged"]) == (1, 10)
    logged = home / "artifacts" / children[1].info.run_id / "artifacts"
    assert sorted(path.suffix for path in logged.iterdir()) == [".csv", ".html"]
    page = MarkdownIt().render(parent.data.tags["mlflow.note.content"])
    assert "a ![x](y) &lt;img&gt; | `z`.npz" in page and "<img" not in page

    (folder / AWKWARD).unlink()
    assert len(list(score_graphs(**request).rglob("*.scores.csv"))) == 2


def test_a_single_file_is_scored_with_the_node_table_beside_it(tmp_path):
    shutil.copy(EXAMPLE[1], tmp_path / "march.nodes.csv")
    folder = score_graphs(shutil.copy(EXAMPLE[0], str(tmp_path / "march.csv")))
    expected = Detector.pretrained().score(read_graph(*EXAMPLE))["score"].to_numpy()
    assert pd.read_csv(folder / "march.csv.scores.csv")["score"].to_numpy() == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"path": "examples"}, "absolute path"),
        ({"path": str(EXAMPLE[0].with_name("absent"))}, "no file or folder"),
        ({"model": "mine.safetensors"}, "model must be an absolute path"),
        ({"options": {"source": 5}}, "source cannot be 5"),
        ({"model": "models:/gadmore@champion"}, "cannot get the model"),
    ],
)
def test_a_mistake_is_refused(changes, message):
    with pytest.raises(UserError, match=message):
        score_graphs(**{"path": str(EXAMPLE[0].parent)} | changes)
