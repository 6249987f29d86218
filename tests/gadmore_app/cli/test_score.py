import json
import re
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from gadmore_app.cli import main
from gadmore_core import Detector, read_graph
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from tests.payments import payments, statement, with_two_columns, with_words
from tests.support import EXAMPLE, QUICK, ROOT, run_command, user_environment

PAYMENTS, ACCOUNTS = EXAMPLE
TABLES = (PAYMENTS, "--nodes", ACCOUNTS)


@pytest.fixture(scope="module")
def expected():
    return Detector.pretrained().score(read_graph(PAYMENTS, nodes=ACCOUNTS))


def test_the_readme_shows_what_its_first_command_prints(home, tmp_path):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    command = re.search(r"gadmore (score examples/.*)", readme)[1]
    arguments = command.replace("examples/", f"{ROOT}/examples/").split()
    done = run_command("gadmore", *arguments, env=user_environment(home), cwd=tmp_path)
    assert (done.returncode, re.sub(r".*\.\.\.\n", "", done.stderr)) == (0, "")
    printed = " ".join(done.stdout.split())
    shown = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1]
    assert {line for line in shown.splitlines() if " ".join(line.split()) not in printed} == {"..."}
    assert not home.exists()


def test_scoring_loads_neither_prefect_nor_mlflow(tmp_path):
    arguments = ["score", *map(str, TABLES), "-o", "s.csv", "--report", "r.html"]
    code = f"import sys, gadmore_app.cli; gadmore_app.cli.main({arguments}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert "torch" in loaded and not {"prefect", "mlflow"} & set(loaded)


def test_each_output_format_holds_what_python_returns(gadmore, expected):
    assert gadmore("score", *TABLES, "-o", "new/s.parquet")[0] == 0
    assert_frame_equal(pd.read_parquet("new/s.parquet"), expected)
    types = expected.dtypes.to_dict()
    for name, read in {
        "s.csv.gz": pd.read_csv,
        "s.tsv": pd.read_table,
        "s.xlsx": partial(pd.read_excel, engine="openpyxl"),
    }.items():
        gadmore("score", *TABLES, "-o", name)
        assert_frame_equal(read(name, dtype=types), expected)


def test_tables_saved_another_way_give_exactly_the_same_ranking(gadmore, expected):
    for path, dates in ((PAYMENTS, "time"), (ACCOUNTS, "opened")):
        table = pd.read_csv(path, dtype=str, keep_default_na=False).sample(frac=1, random_state=0)
        table[dates] = pd.to_datetime(table[dates]).dt.strftime("%d.%m.%Y %H:%M:%S")
        if "amount" in table:
            table["amount"] = table["amount"].str.replace(".", ",")
        text = table.iloc[:, ::-1].rename(columns=str.upper).to_csv(sep=";", index=False)
        with open(path.name, "w", encoding="utf-8-sig", newline="\r\n") as file:  # noqa: PTH123
            file.write("Export of 1 July\n\n" + text.replace("\n", "\n\n", 5))
    assert gadmore("score", PAYMENTS.name, "--nodes", ACCOUNTS.name, "-o", "s.parquet")[0] == 0
    found = pd.read_parquet("s.parquet")
    assert_frame_equal(found.iloc[:, :6], expected.iloc[:, :6], check_exact=True)


def test_a_saved_model_scores_another_export_and_names_what_it_lacks(gadmore, write):
    labels = write("l.csv", "id,label\n011461,1\n013395,0\nclosed,0\n")
    status, printed = gadmore("score", *TABLES, "--labels", labels, "--save-model", "m.safetensors")
    assert status == 0 and "Unmatched 1 label for ids that are not in the graph" in printed.out
    assert gadmore("score", *TABLES, "--model", "m.safetensors", "-o", "s.parquet")[0] == 0
    assert pd.read_parquet("s.parquet").set_index("node_id").loc["013395", "known_nodes"] < -1
    status, printed = gadmore("score", TABLES[0], "--model", "m.safetensors")
    assert status == 2 and "the column country" in printed.err
    status, printed = gadmore("score", *TABLES, "--save-model", "m.safetensors")
    assert status == 2 and "give --labels too" in printed.err


def test_a_ranking_with_a_label_column_added_feeds_back(gadmore, expected):
    reviewed = expected.assign(label=pd.Series([0, 1], dtype="Int64"))
    reviewed.to_csv("reviewed.csv", index=False)
    _, printed = gadmore(
        "score", *TABLES, "--labels", "reviewed.csv", "--top", 5, "-o", "s.parquet"
    )
    assert "1 reviewed as anomalous and 1 as normal" in printed.out
    flagged = pd.read_parquet("s.parquet").query("flagged")["node_id"].tolist()
    assert len(flagged) == 5 and expected["node_id"][0] not in flagged


def test_a_trained_model_scores_as_in_python(gadmore):
    settings = {"num_tasks": 4, "router.steps": 10}
    settings |= {f"reconstruction.{name}": value for name, value in QUICK.items()}
    flags = [f"--set={name}={value}" for name, value in settings.items()]
    assert gadmore("train", *TABLES, "-o", "model", "--seed", 3, *flags)[0] == 0
    assert gadmore("score", *TABLES, "--model", "model", "-o", "s.parquet")[0] == 0
    graph = read_graph(PAYMENTS, ACCOUNTS)
    trained = Detector.train([graph], seed=3, settings=settings)
    assert_frame_equal(pd.read_parquet("s.parquet"), trained.score(graph))


def test_a_model_can_come_from_an_mlflow_run(gadmore, expected):
    from flows.tracking._store import ask, open_experiment

    run = ask(lambda client: client.create_run(open_experiment("models"))).info.run_id
    ask(lambda client: client.log_artifact(run, BUNDLED_WEIGHTS))
    uri = f"runs:/{run}/{BUNDLED_WEIGHTS.name}"
    assert gadmore("score", *TABLES, "--model", uri, "-o", "s.parquet")[0] == 0
    assert_frame_equal(pd.read_parquet("s.parquet"), expected)
    status, printed = gadmore("score", *TABLES, "--model", "models:/absent@champion")
    assert status == 2 and "cannot get the model" in printed.err


def newer_model(path):
    with safe_open(BUNDLED_WEIGHTS, "numpy") as file:
        description = json.loads(file.metadata()["gadmore"]) | {"format_version": "3"}
    save_file(load_file(BUNDLED_WEIGHTS), path, {"gadmore": json.dumps(description)})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score absent.csv", "absent.csv: there is no such file"),
        ("score e.csv -o e.csv", "e.csv is an input, and is never overwritten"),
        ("score e.csv --nodes n.csv -o link.csv", "link.csv is an input"),
        ("train e.csv -o ./e.csv", "e.csv is an input"),
        ("score e.csv -o s.json", "must end in .csv"),
        ("score e.csv -o e.csv/s.csv", "cannot write to the folder"),
        ("score e.csv --nodes n.csv -o kept.csv", "n.csv, column id, row 3: the id 'a' is a dupl"),
        ("score e.csv --labels l.csv -o kept.csv", "l.csv: a label names node 'zz'"),
        ("score e.csv --model newer -o kept.csv", "newer: it has model format 3"),
        ("score e.csv --peer-group type", "a column of the node table"),
        ("score e.csv --encoding klingon", "klingon"),
        ("score g.npz", "g.npz: edge 0 names node 5"),
        ("train e.csv e.csv e.csv --nodes n.csv --nodes n.csv -o m", "2 times for 3 graphs"),
    ],
)
def test_a_mistake_gets_status_2_and_one_message_and_loses_nothing(
    gadmore, write, tmp_path, arguments, message
):
    write("e.csv", "from,to\na,b\nb,c\n")
    write("l.csv", "id,label\nzz,1\n")
    write("kept.csv", "earlier results")
    (tmp_path / "link.csv").symlink_to(write("n.csv", "id,age\na,1\na,2\n"))
    np.savez(tmp_path / "g.npz", x=np.eye(2), edge_index=[[0], [5]])
    newer_model(tmp_path / "newer")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, printed = gadmore(*arguments.split())
    assert status == 2 and message in printed.err and printed.err.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_id_cannot_drive_the_terminal(gadmore, write):
    _, printed = gadmore("score", write("e.csv", "from,to\n\x1b[2Jx,[red]y\n"))
    assert r"\x1b[2Jx" in printed.out and "[red]y" in printed.out and "\x1b" not in printed.out


def test_most_of_the_top_100_in_the_payments_export_are_planted(gadmore, real_graphs):
    if not (real_graphs / "truth.csv").exists():
        pytest.skip("the mirror does not hold the payments export")
    tables = (real_graphs / "payments.csv", "--nodes", real_graphs / "accounts.csv")
    assert gadmore("score", *tables, "-o", "s.csv")[0] == 0
    top = pd.read_csv("s.csv", dtype=str)["node_id"][:100]
    assert top.isin(pd.read_csv(real_graphs / "truth.csv", dtype=str)["account_id"]).sum() >= 80


def test_an_ambiguous_export_names_the_flag_that_then_reads_it(gadmore):
    rows = with_words(statement(payments(), "one"), "Type", "FPO", "FPI")
    rows.to_csv("e.csv", index=False)
    status, printed = gadmore("score", "e.csv")
    assert (status, "--outgoing" in printed.err) == (2, True)
    flags = ("--direction", "type", "--outgoing", "FPO,DD", "--layout", "Statement")
    assert gadmore("score", "e.csv", *flags, "-o", "s.parquet")[0] == 0
    assert_frame_equal(pd.read_parquet("s.parquet"), Detector.pretrained().score(payments()))


def test_every_inference_in_the_audit_names_a_flag_that_exists(gadmore, capsys):
    rows = payments().assign(txn_id=lambda rows: rows.index, status="settled", channel="web")
    with_two_columns(statement(rows.replace("A001", "UNKNOWN"))).to_csv("e.csv", index=False)
    lines = re.findall(r"(?m)^Inferred .*", gadmore("score", "e.csv")[1].out)
    with pytest.raises(SystemExit):
        main(["score", "--help"])
    flags = set(re.findall(r"--[\w-]+", capsys.readouterr().out))
    assert len(lines) >= 7
    assert all({*re.findall(r"--[\w-]+", line)} & flags for line in lines)


def test_the_evidence_file_holds_what_python_returns(gadmore):
    expected = Detector.pretrained().evidence(read_graph(*EXAMPLE))
    for name in ("e.parquet", "e.csv", "e.xlsx"):
        assert gadmore("score", *TABLES, "--evidence", name)[0] == 0
    assert_frame_equal(pd.read_parquet("e.parquet"), expected)
    types = expected.dtypes.to_dict()
    for table in (
        pd.read_csv("e.csv", dtype=types),
        pd.read_excel("e.xlsx", dtype=types, engine="openpyxl"),
    ):
        assert_frame_equal(table, expected, atol=1e-5)


def test_scores_and_evidence_cannot_overwrite_each_other(gadmore, tmp_path):
    status, printed = gadmore("score", *TABLES, "-o", "s.csv", "--evidence", tmp_path / "s.csv")
    assert status == 2 and "a file of its own" in printed.err
