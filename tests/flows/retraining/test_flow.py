"""Retraining in this process, on a real Prefect server and a real registry."""

import shutil

import pandas as pd
import pytest
from mlflow import MlflowClient
from sklearn.metrics import roc_auc_score

from data_contracts.errors import UserError
from flows.datasets.catalogue import CATALOGUE, GENERATED, SOURCE_SHAPES, TARGET_SHAPES
from flows.datasets.files import dataset_file
from flows.datasets.suites import SUITES
from flows.mlflow_address import tracking_uri
from flows.retraining import validation
from flows.retraining.flow import retrain
from flows.scoring.folders import GraphFiles
from flows.scoring.models import open_detector
from flows.tracking import Registry
from gadmore_app.cli import main
from gadmore_core import Detector
from gadmore_core.reading import read_labelled_graph
from gadmore_core.settings import within
from tests.support import EXAMPLE, by_node, mlflow_runs, planted_graph, save_graph

pytestmark = pytest.mark.usefixtures("prefect_server", "mlflow_database")

PAPER = {"method": "gadmore", "suite": "demo", "settings": {"training.epochs": 1}}


@pytest.fixture(autouse=True)
def few_generated_graphs(monkeypatch, tmp_path):
    monkeypatch.setattr(validation, "NUM_GENERATED", 2)
    monkeypatch.chdir(tmp_path)


def champion():
    return Registry("gadmore-paper").champion().number


def rollback(*arguments):
    return main(["rollback", "--name", "gadmore-paper", *arguments])


def quality(seed):
    """Of the model that `retrain` will make, found without it."""
    sources = [dataset_file(one) for one in GENERATED if one.role == "source"]
    settings = within("gadmore", SUITES["demo"].settings) | PAPER["settings"]
    detector = Detector.train(sources, method="gadmore", seed=seed, settings=settings)
    return validation.validation_results({"model": detector}, [], {})["auroc"].mean()


def test_a_better_model_is_promoted_a_worse_one_is_not_and_a_rollback_holds(capsys, tmp_path):
    worst, middling, best = sorted(range(3), key=quality)
    outcomes = [retrain(**PAPER, seed=seed).outcome for seed in (worst, best, middling)]
    assert outcomes == ["promoted", "promoted", "rejected"] and champion() == 2
    assert [one.tags["decision"] for one in Registry("gadmore-paper").versions()] == outcomes

    first, better, worse = (run.data.metrics for run in mlflow_runs(tracking_uri()))
    assert better["auroc/champion/mean"] == first["auroc/candidate/mean"]
    assert worse["auroc/champion/mean"] == better["auroc/candidate/mean"]

    assert rollback() == 0 and champion() == 1
    restored, left, _ = (one.card for one in Registry("gadmore-paper").versions())
    assert restored.startswith("**Restored") and left.startswith("**Rolled back: version 1 took")
    assert "Promoted" not in restored + left and "AUROC, this version" in left
    assert "rolled back" in retrain(**PAPER, seed=best).reason
    assert (champion(), len(Registry("gadmore-paper").versions())) == (1, 3)
    assert [rollback(), rollback("--to", "7")] == [2, 2]
    assert "give --to one of 1, 2, 3" in capsys.readouterr().err
    assert rollback("--to", "2") == 0 and champion() == 2
    assert rollback() == 2  # which would lead back to what was just rolled back

    client = MlflowClient(tracking_uri())
    for version in "12":
        client.delete_model_version("gadmore-paper", version)
    assert retrain(**PAPER, seed=worst).outcome == "rejected"
    assert rollback("--to", "3") == 0 and champion() == 3
    assert not (tmp_path / "mlflow.db").exists()  # MLflow's default store


def test_it_skips_until_the_data_or_the_settings_change(home):
    def outcome(**changes):
        return retrain(**PAPER | changes).outcome

    assert [outcome(), outcome(), outcome(force=True)] == ["promoted", "skipped", "unchanged"]
    own = save_graph(home / "graphs" / "training" / "own.npz", planted_graph())
    assert outcome() != "skipped"
    shutil.copy(own.rename(own.with_name("renamed.npz")), own.with_name("copy.npz"))
    assert outcome() == "skipped"
    assert outcome(settings={"training.epochs": 2}) != "skipped"
    assert len(Registry("gadmore-paper").versions()) == 3
    assert Registry("gadmore").versions() == []


def test_own_graphs_train_and_validate_but_never_both(home):
    graphs, held_out = home / "graphs", planted_graph(seed=1)
    save_graph(graphs / "training" / "own.npz", planted_graph())
    shutil.copy(EXAMPLE[0], graphs / "training" / "march.csv")
    save_graph(graphs / "validation" / "disguised.npz", planted_graph(), slice(None, None, -1))
    save_graph(graphs / "validation" / "held-out.npz", held_out)
    partly = pd.DataFrame({"node_id": range(300), "label": held_out.labels.astype(int)})[::2]
    partly.to_csv(graphs / "validation" / "held-out.labels.csv", index=False)
    retrain(**PAPER)

    [run] = mlflow_runs(tracking_uri())
    scores = by_node(open_detector("models:/gadmore-paper@champion"), held_out.graph)
    metrics = run.data.metrics
    assert metrics["auroc/candidate/own"] == pytest.approx(
        roc_auc_score(partly["label"], scores[::2])
    )
    both = metrics["auroc/candidate/own"] + metrics["auroc/candidate/generated"]
    assert metrics["auroc/candidate/mean"] == pytest.approx(both / 2)
    card = MlflowClient(tracking_uri()).get_model_version("gadmore-paper", "1").description
    assert (
        "march.csv, own.npz" in card
        and "disguised.npz, as this model or the champion trained on it" in card
    )
    used = {one.dataset.name: one.tags[0].value for one in run.inputs.dataset_inputs}
    assert (used["march.csv"], used["held-out.npz"]) == ("training", "validation")

    (graphs / "training" / "own.npz").unlink()
    retrain(**PAPER)
    assert "disguised.npz, as" in mlflow_runs(tracking_uri())[-1].data.tags["mlflow.note.content"]


def test_a_validation_graph_without_labels_stops_the_run_before_training(home):
    (home / "graphs" / "validation").mkdir(parents=True)
    shutil.copy(EXAMPLE[0], home / "graphs" / "validation")
    with pytest.raises(
        UserError, match=r"payments\.csv: a target or a validation graph needs labels"
    ):
        retrain(**PAPER)
    assert not (home / "cache" / "models").exists()


def test_a_single_validation_file_is_judged_by_the_labels_beside_it(tmp_path):
    shutil.copy(EXAMPLE[0], "march.csv")
    (tmp_path / "march.labels.csv").write_text("node_id,label\n011461,1\n005860,0\n")
    retrain(**PAPER, validation=str(tmp_path / "march.csv"))
    [run] = mlflow_runs(tracking_uri())
    assert "auroc/candidate/own" in run.data.metrics


def test_our_loader_runs_none_of_a_registered_models_code(home, tmp_path):
    retrain(**PAPER)
    [code] = home.glob("artifacts/*/artifacts/model/code/*.py")
    code.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert len(open_detector("models:/gadmore-paper/1").score(planted_graph().graph)) == 300
    assert not (tmp_path / "ran").exists()


def test_a_benchmark_target_never_validates_in_any_format(real_graphs, tmp_path):
    files = {one.name: real_graphs / one.origin.name for one in CATALOGUE}
    listed = SOURCE_SHAPES | TARGET_SHAPES
    shapes = {name: validation.shape_of(read_labelled_graph(files[name]).graph) for name in listed}
    assert shapes == listed
    copy = save_graph(tmp_path / "mine.npz", read_labelled_graph(files["books"]))
    assert "target" in validation.why_unfit(GraphFiles("mine", copy), {}, [])
