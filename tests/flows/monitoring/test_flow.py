"""The monitor's flow in this process, on a real Prefect server and a real MLflow store."""

import pandas as pd
import pytest

from data_contracts.errors import UserError
from flows.home import cases_folder
from flows.mlflow_address import tracking_uri
from flows.monitoring.flow import monitor_folder
from flows.retraining import validation
from flows.retraining.flow import retrain
from gadmore_core.monitoring import Monitor
from tests.arrivals import ORDINARY, days, mule, table
from tests.support import mlflow_runs

pytestmark = pytest.mark.usefixtures("prefect_server", "mlflow_database")

ROWS = pd.concat([ORDINARY, table(*mule("n200", 20), *mule("n201", 25), *mule("n202", 30))])


def test_each_run_logs_its_rows_alerts_precision_and_drift(tmp_path, write):
    (folder := tmp_path / "in").mkdir()
    given = {"folder": str(folder), "name": "bank", "output": str(folder / "alerts")}
    days(ROWS, 0, 29).to_csv(folder / "0.csv", index=False)
    assert monitor_folder(**given) == 2
    days(ROWS, 30).to_csv(folder / "30.csv", index=False)
    write("in/31.csv", "")
    labels = write("verdicts.csv", "node_id,label\nn200,1\nn201,1\nn7,0\n")
    assert monitor_folder(**given, labels=str(labels)) == 1

    first, second = (run.data for run in mlflow_runs(tracking_uri()))
    assert first.metrics["rows/new"] == len(days(ROWS, 0, 29))
    assert "alerts/precision" not in first.metrics
    names = ("rows/new", "alerts", "alerts/reviewed", "alerts/precision", "files/waiting")
    assert [second.metrics[name] for name in names] == [len(days(ROWS, 30)), 1, 2, 1, 1]
    assert 0 < second.metrics["drift/amount"] < 0.3
    assert all(text in second.tags["mlflow.note.content"] for text in ("31.csv", "n202"))
    assert pd.read_csv(folder / "alerts" / "bank-alerts-000003.csv")["node_id"].tolist() == ["n202"]


def test_an_empty_inbox_leaves_no_trace_and_a_folder_needs_a_name(tmp_path):
    assert monitor_folder() == 0 and mlflow_runs(tracking_uri()) == []
    with pytest.raises(UserError, match="give both folder and name"):
        monitor_folder(folder=str(tmp_path))


def test_retraining_learns_from_a_monitors_verdicts_and_notices_new_ones(home, monkeypatch):
    monkeypatch.setattr(validation, "NUM_GENERATED", 1)
    request = {"suite": "demo", "settings": {"num_tasks": 5, "router.steps": 10}}
    with pytest.raises(UserError, match="there is no monitor 'inbox'"):
        retrain(**request, monitors=["inbox"])
    (home / "inbox").mkdir()
    ROWS.to_csv(home / "inbox" / "0.csv", index=False)
    monitor_folder()
    verdicts = Monitor(cases_folder("inbox")).verdicts
    for first, decision in ((200, "anomalous"), (0, "normal")):
        verdicts.record([f"n{first + n}" for n in range(20)], decision)
    assert retrain(**request, monitors=["inbox"]).outcome != "skipped"
    [metrics] = [
        run.data.metrics for run in mlflow_runs(tracking_uri()) if "decision" in run.data.tags
    ]
    assert 20 < metrics["labels/taught"] < 40 and "auroc/candidate/own" in metrics
    assert retrain(**request, monitors=["inbox"]).outcome == "skipped"
    verdicts.record(["n30"], "normal")
    assert retrain(**request, monitors=["inbox"]).outcome != "skipped"
