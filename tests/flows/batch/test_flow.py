"""Batch scoring in this process, on a real Prefect server and a real MLflow database."""

import json
import shutil

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from data_contracts.errors import DiskFullError, UserError
from flows.batch import tasks
from flows.batch.flow import score_graphs
from flows.mlflow_address import tracking_uri
from gadmore_core import Detector, read_graph
from tests.support import EXAMPLE, mlflow_runs, planted_graph, save_graph

pytestmark = pytest.mark.usefixtures("prefect_server", "mlflow_database")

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
    assert sorted(path.suffix for path in logged.iterdir()) == [".csv", ".html", ".json"]
    page = MarkdownIt().render(parent.data.tags["mlflow.note.content"])
    assert "a ![x](y) &lt;img&gt; | `z`.npz" in page and "<img" not in page
    assert f"/runs/{children[2].info.run_id}/artifacts/graph.npz.report.html" in page

    (folder / AWKWARD).unlink()
    assert len(list(score_graphs(**request).rglob("*.scores.csv"))) == 2


def test_a_single_file_is_scored_with_the_node_table_beside_it(tmp_path):
    """The newlines are those that a run form leaves."""
    shutil.copy(EXAMPLE[1], tmp_path / "march.nodes.csv")
    folder = score_graphs(shutil.copy(EXAMPLE[0], str(tmp_path / "march.csv")) + "\n", model="\n")
    expected = Detector.pretrained().score(read_graph(*EXAMPLE))["score"].to_numpy()
    assert pd.read_csv(folder / "march.csv.scores.csv")["score"].to_numpy() == pytest.approx(
        expected
    )


def test_a_pattern_of_parts_is_scored_as_one_graph(tmp_path):
    header, *rows = EXAMPLE[0].read_text().splitlines(keepends=True)
    (tmp_path / "in").mkdir()
    for number, part in enumerate((rows[:1000], rows[1000:])):
        (tmp_path / "in" / f"{number}.csv").write_text(header + "".join(part))
    folder = score_graphs(str(tmp_path / "in" / "*.csv"))
    expected = Detector.pretrained().score(EXAMPLE[0])["score"].to_numpy()
    assert pd.read_csv(folder / "in-csv.scores.csv")["score"].to_numpy() == pytest.approx(expected)
    assert "1.csv" in (folder / "in-csv.report.html").read_text()


def test_mlflows_preview_of_the_scores_holds_ids_as_text(home, tmp_path):
    folder, long_ids = tmp_path / "in", [2**53 + 1, 2**53 + 3, 2**53 + 5]
    folder.mkdir()
    shutil.copy(EXAMPLE[0], folder / "march, week 1.csv")  # A table's name cannot hold a comma.
    edges = pd.DataFrame({"source": long_ids[:2], "target": long_ids[1:]})
    edges.to_parquet(folder / "numbers.parquet")
    score_graphs(str(folder))

    def previewed_ids(run):
        # The UI shows as a table only what this tag lists.
        [table] = json.loads(run.data.tags["mlflow.loggedArtifacts"])
        path = home / "artifacts" / run.info.run_id / "artifacts" / table["path"]
        return [row[0] for row in json.loads(path.read_bytes())["data"]]

    march, numbers = map(previewed_ids, mlflow_runs(tracking_uri())[1:])
    assert march[0] == "009634"
    assert sorted(numbers) == list(map(str, long_ids))


def results_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.npz.*")}


def test_a_failed_graphs_earlier_results_are_marked_stale_until_it_scores_again(tmp_path):
    """The results lie among the graphs, where a stale one must not pass for a graph."""
    graph = save_graph(tmp_path / "in" / "g.npz", planted_graph())
    request = {"path": str(graph.parent), "output": str(graph.parent)}
    score_graphs(**request)
    earlier = results_in(graph.parent)
    assert sorted(earlier) == ["g.npz.report.html", "g.npz.scores.csv"]

    graph.write_text("not a graph")
    for _ in range(2):
        with pytest.raises(UserError, match="1 of 1 graph could not be scored"):
            score_graphs(**request)
        assert results_in(graph.parent) == {f"{name}.stale": earlier[name] for name in earlier}

    save_graph(graph, planted_graph(seed=1))
    score_graphs(**request)
    assert results_in(graph.parent).keys() == earlier.keys()


def test_a_run_that_stops_marks_the_graphs_that_it_did_not_reach(tmp_path, write, monkeypatch):
    for name in "abc":
        save_graph(tmp_path / "in" / f"{name}.npz", planted_graph())
        write(f"{name}.npz.scores.csv", "earlier")

    def write_report(path, *_):
        if path.name.startswith("b"):
            raise DiskFullError("the disk is full")
        path.touch()

    monkeypatch.setattr(tasks, "write_report", write_report)
    with pytest.raises(DiskFullError):
        score_graphs(str(tmp_path / "in"), output=str(tmp_path))
    earlier = [name for name, content in results_in(tmp_path).items() if content == b"earlier"]
    assert sorted(earlier) == ["b.npz.scores.csv.stale", "c.npz.scores.csv.stale"]
    assert (tmp_path / "a.npz.scores.csv").exists()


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
    if changes != {"path": "examples"}:  # That is refused before MLflow is opened.
        assert message in mlflow_runs(tracking_uri())[0].data.tags["mlflow.note.content"]
