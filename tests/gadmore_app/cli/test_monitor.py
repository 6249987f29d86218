"""`gadmore monitor`, also when it is killed or started twice."""

import json
import subprocess
import sys

import pandas as pd
import pytest

from flows.home import cases_folder
from gadmore_core import Detector
from gadmore_core.monitoring import Monitor
from gadmore_core.reading import read_labels
from tests.arrivals import ORDINARY, days, mule, table
from tests.support import ROOT

COMMAND = ("monitor", "in", "--name", "bank")
# Each run is a process of its own. They are forked, since the imports take longer than a run.
DRIVER = """
import json, os, pkgutil, signal, sys
from gadmore_app.cli import main

def start(name, output, dying=None):
    if pid := os.fork():
        return pid
    if dying:
        owner, _, attribute = dying.rpartition(".")
        owner = pkgutil.resolve_name(owner)
        step = getattr(owner, attribute)
        setattr(owner, attribute, lambda *a: (step(*a), os.kill(os.getpid(), signal.SIGKILL)))
    os._exit(main(["monitor", "in", "--name", name, "-o", output]))

def ended(*pids):
    return [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in pids]

steps = json.loads(sys.argv[1])
names = ["whole", "together", *map(str, range(len(steps)))]
for name in names:
    main(["monitor", "in", "--name", name, "--labels", "verdicts.csv"])
os.rename("30.csv", "in/30.csv")
codes = ended(start("whole", "whole.csv"))
codes += ended(start("together", "both.csv"), start("together", "both.csv"))
for name, step in zip(names[2:], steps):
    codes += ended(start(name, f"{name}.csv", step)) + ended(start(name, f"{name}.csv"))
print(json.dumps([codes, sorted({"prefect", "mlflow"} & set(sys.modules))]))
"""
KILLED_AFTER = [
    "gadmore_core.monitoring._history.save_sheet",
    "data_contracts.storage.cases._progress.add_alerts",  # within the transaction
    "data_contracts.storage.cases.Progress.commit",
    "gadmore_app.cli._monitor.write_ranking",
]


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "in").mkdir()
    rows = pd.concat([ORDINARY, table(*mule("n200", 20), *mule("=n201", 30))]).sort_values("time")
    days(rows, 0, 29).to_csv(tmp_path / "in" / "0.csv", index=False)
    days(rows, 30).to_csv(tmp_path / "30.csv", index=False)


def test_no_kill_and_no_second_run_loses_or_repeats_an_alert(tmp_path, write, monkeypatch):
    write("verdicts.csv", "node_id,label\nn200,1\n")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = [sys.executable, "-c", DRIVER, json.dumps(KILLED_AFTER)]
    output = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=200)
    assert json.loads(output.splitlines()[-1]) == [[0, 0, 0, *[-9, 0] * len(KILLED_AFTER)], []]

    whole = pd.read_csv(tmp_path / "whole.csv").drop(columns="raised_at")
    assert "'=n201" in whole["node_id"].tolist()
    for name in ("together", *map(str, range(len(KILLED_AFTER)))):
        alerts = pd.read_csv(tmp_path / ("both.csv" if name == "together" else f"{name}.csv"))
        pd.testing.assert_frame_equal(alerts.drop(columns="raised_at"), whole)
        monitor = Monitor(cases_folder(name))
        assert len(monitor.cases.alerts()) == whole["alert_id"].max()
        assert monitor.verdicts.standing()["node_id"].tolist() == ["n200"]
        assert len(list(monitor.folder.glob("history/*"))) == 1


def test_outputs_may_lie_in_the_watched_folder_but_never_replace_an_export(gadmore, tmp_path):
    assert gadmore(*COMMAND, "-o", "in/monday.csv")[0] == 0
    assert "n200" in pd.read_csv("in/monday.csv")["node_id"].tolist()
    for _ in range(2):
        status, output = gadmore(*COMMAND, "-o", "in/tuesday.csv")
        assert (status, output.err) == (0, "") and "0 alerts" in output.out
    assert {"node_id", "case_id", "status", "reason"} <= set(pd.read_csv("in/tuesday.csv"))
    status, output = gadmore(*COMMAND, "-o", "in/0.csv")
    assert status == 2 and "never overwritten" in output.err


def test_verdicts_go_in_and_out_as_a_file_of_labels(gadmore, tmp_path, write):
    (tmp_path / "30.csv").rename("in/30.csv")
    gadmore(*COMMAND, "-o", "alerts.csv")
    alerts = pd.read_csv("alerts.csv")
    alerts["label"] = alerts["node_id"].map({"n200": "1", "'=n201": "0"})
    alerts.to_csv("reviewed.csv", index=False)
    exports = ("--export-labels", "labels.csv", "--export-cases", "cases.parquet")
    assert gadmore(*COMMAND, "--labels", "reviewed.csv", *exports)[0] == 0
    labels = read_labels("labels.csv").set_index("node_id")
    assert labels["label"].to_dict() == {"n200": 1, "=n201": 0}
    assert set(labels["date"]) == {Monitor(cases_folder("bank")).as_of()}
    cases = pd.read_parquet("cases.parquet").set_index("node_id")
    assert cases["status"][["n200", "=n201"]].tolist() == ["confirmed", "cleared"]


def test_the_model_is_kept_until_it_is_forgotten(gadmore, tmp_path):
    monitor = Monitor(cases_folder("bank"))
    Detector.pretrained().adapt("in/0.csv", {"n200": 1}).save("mine.safetensors")
    assert gadmore(*COMMAND, "--model", "mine.safetensors")[0] == 0
    (tmp_path / "mine.safetensors").unlink()
    (tmp_path / "30.csv").rename("in/30.csv")
    for flags, is_taught in (((), True), (("--forget",), False)):
        assert gadmore(*COMMAND, *flags)[0] == 0
        assert ("known_nodes" in monitor.detector().score(monitor.graph())) == is_taught


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("monitor", "nowhere", "--name", "bank"), "nowhere is not a folder"),
        (("monitor", "in", "--name", "../bank"), "cannot be a name"),
        ((*COMMAND, "--window", 0), "window must be a whole number from 1"),
        ((*COMMAND, "--source", "typo"), "there is no column 'typo'"),
        ((*COMMAND, "--nodes", "typo.csv"), "typo.csv"),
        ((*COMMAND, "--labels", "typo.csv"), "typo.csv"),
        ((*COMMAND, "-o", "a.csv", "--export-cases", "a.csv"), "a file of its own"),
    ],
)
def test_a_mistake_gets_one_message_and_takes_nothing_in(gadmore, arguments, message):
    status, output = gadmore(*arguments)
    assert status == 2 and message in output.err and output.err.count("\n") == 1
    assert Monitor(cases_folder("bank")).progress.state() == {}
