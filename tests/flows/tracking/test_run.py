import pytest
from mlflow import MlflowClient

from data_contracts.errors import UserError
from flows.mlflow_address import how_to_view, tracking_uri
from flows.tracking import end_abandoned_runs, start_run
from tests.support import free_port


def test_runs_end_as_their_work_did_in_an_awkwardly_named_home(tmp_path, monkeypatch):
    home = tmp_path / "50% of my données?"
    monkeypatch.setenv("GADMORE_HOME", str(home))
    monkeypatch.chdir(tmp_path)
    with start_run("gadmore-test", "parent", {}) as parent:
        (home / "note.txt").write_text("kept")
        parent.log_file(home / "note.txt")
        with pytest.raises(ValueError), parent.child("failing", {}) as failing:
            failing.describe("So far")
            raise ValueError("no <b>")
        with pytest.raises(KeyboardInterrupt), parent.child("stopped", {}) as stopped:
            raise KeyboardInterrupt

    client = MlflowClient(tracking_uri())
    statuses = [client.get_run(run.id).info.status for run in (parent, failing, stopped)]
    assert statuses == ["FINISHED", "FAILED", "KILLED"]
    notes = [
        client.get_run(run.id).data.tags.get("mlflow.note.content") for run in (failing, stopped)
    ]
    assert notes == ["**Failed**: ValueError: no &#60;b&#62;\n\nSo far", None]
    assert (home / "mlflow.db").exists()
    assert (home / "artifacts" / parent.id / "artifacts" / "note.txt").read_text() == "kept"
    assert list(tmp_path.iterdir()) == [home]


def test_the_users_store_is_honoured_even_after_its_experiment_was_deleted(
    home, tmp_path, monkeypatch
):
    uri = f"sqlite:///{tmp_path}/theirs.db"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    with start_run("gadmore-test", "first", {}) as first:
        pass
    MlflowClient(uri).delete_experiment(first.experiment_id)
    with start_run("gadmore-test", "second", {}) as second:
        pass
    assert MlflowClient(uri).get_run(second.id).info.status == "FINISHED"
    assert uri in how_to_view()
    assert not (home / "mlflow.db").exists()


def test_an_unreachable_server_is_explained_without_its_password(monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://user:secret@127.0.0.1:{free_port()}")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    with (
        pytest.raises(UserError, match="MLFLOW_TRACKING_URI") as caught,
        start_run("gadmore-test", "run", {}),
    ):
        pass
    assert "secret" not in str(caught.value) + how_to_view()


def test_only_this_homes_dead_runs_are_swept(home, tmp_path, monkeypatch):
    with start_run("gadmore-test", "alive", {}) as alive:
        client = MlflowClient(tracking_uri())
        (home / "running" / "dead").mkdir()
        for owner in ("dead", "elsewhere"):
            client.create_run(alive.experiment_id, tags={"gadmore.owner": owner}, run_name=owner)
        end_abandoned_runs()
        runs = client.search_runs([alive.experiment_id])
    statuses = {run.info.run_name: run.info.status for run in runs}
    assert statuses == {"alive": "RUNNING", "dead": "KILLED", "elsewhere": "RUNNING"}
    assert list((home / "running").iterdir()) == []


def test_work_on_another_worker_learns_that_its_flow_has_gone():
    with start_run("gadmore-test", "parent", {}) as parent:
        parent.check_wanted()
    with pytest.raises(UserError, match="was stopped"), parent.child("late", {}) as child:
        child.check_wanted()
    assert MlflowClient(tracking_uri()).get_run(child.id).info.status == "KILLED"
