"""SQLite and DuckDB files, which a query can only read."""

import os
import sqlite3
from contextlib import closing

import duckdb
import pytest

from data_contracts.errors import UserError
from gadmore_core.reading import read_graph, read_labels
from gadmore_core.reading.sheets import _databases

BANK = """
CREATE TABLE paid (sender TEXT, receiver TEXT, amount DOUBLE);
INSERT INTO paid VALUES ('007', '12', 1.5), ('12', '9', 20);
CREATE TABLE "odd ""name" (id TEXT, age INTEGER);
INSERT INTO "odd ""name" VALUES ('9', 30), ('12', 41), ('007', 50);
CREATE VIEW verdicts AS SELECT id, age > 45 AS label FROM "odd ""name";
"""


@pytest.fixture(scope="module", params=["bank.sqlite", "bank.duckdb"])
def bank(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("a #folder%20") / request.param
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as database:
            database.executescript(f"PRAGMA journal_mode = WAL; {BANK}")
    else:
        with duckdb.connect(path) as database:
            database.execute(BANK)
    (path.parent / "other.csv").write_text("from,to\na,b\n")
    return path


def test_edges_nodes_and_labels_come_from_one_database(bank):
    for graph in (
        read_graph(bank, table="PAID", nodes_table='odd "name'),
        read_graph(bank / "paid", bank / 'odd "name'),
        read_graph(bank / "paid", nodes_query='SELECT * FROM "odd ""name";'),
    ):
        assert graph.events()[["row", "source"]].to_numpy().tolist() == [[1, "007"], [2, "12"]]
        assert graph.records.node_columns[0].values.tolist() == [30, 41, 50]
    assert read_labels(bank / "verdicts")["label"].tolist() == [0, 0, 1]
    query = "WITH large AS (SELECT * FROM paid WHERE amount > 5) SELECT * FROM large"
    assert read_graph(bank, query=query).events()["amount"].tolist() == [20]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, 'it has the tables odd "name, paid, verdicts; choose with --table'),
        ({"table": "paid; DROP TABLE paid"}, "there is no table"),
        ({"query": "SELECT * FROM unpaid"}, "says: .*unpaid"),
        ({"query": "SELECT * FROM paid WHERE amount < 0"}, r"\(query\): it has no rows"),
        ({"query": "SELECT * FROM paid", "table": "paid"}, "not both"),
    ],
)
def test_a_mistaken_choice_is_explained(bank, options, message):
    with pytest.raises(UserError, match=message):
        read_graph(bank, **options)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM paid RETURNING *",
        "SELECT * FROM paid; DROP TABLE paid",
        "CREATE TEMP TABLE copy AS SELECT * FROM paid",
        "ATTACH 'new.db' AS new",
        "VACUUM INTO 'new.db'",
        "COPY paid TO 'new.csv'",
        "SELECT * FROM 'other.csv'",
        "SELECT load_extension('./other'), 1",
        "LOAD './other'",
        "SET enable_external_access = true",
        "PRAGMA journal_mode = DELETE",
        "-- nothing",
    ],
)
def test_a_query_can_only_read_its_own_database(bank, monkeypatch, query):
    monkeypatch.chdir(bank.parent)
    before = bank.read_bytes()
    with pytest.raises(UserError, match=r"one SELECT statement|says: "):
        read_graph(bank, query=query)
    assert sorted(path.name for path in bank.parent.iterdir()) == [bank.name, "other.csv"]
    assert bank.read_bytes() == before


def test_a_query_is_never_silently_ignored(bank):
    with pytest.raises(UserError, match=r"other\.csv: it is no database"):
        read_graph(bank.parent / "other.csv", query="SELECT 1")


def test_sqlite_cells_of_several_types_and_rows_still_in_the_log_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(_databases, "_BATCH_ROWS", 2)
    with closing(sqlite3.connect(tmp_path / "live.db")) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE paid (sender, receiver, amount);"
            "INSERT INTO paid VALUES (12, 9, 1), ('007', 12, ''), (9, '007', 2.5)"
        )
        events = read_graph(tmp_path / "live.db").events().fillna({"amount": -1})
        listed = read_graph(
            tmp_path / "live.db", query="SELECT sender, value FROM paid, json_each('[1, 2]')"
        )
    assert events[["source", "target", "amount"]].to_numpy().tolist() == [
        ["12", "9", 1],
        ["007", "12", -1],
        ["9", "007", 2.5],
    ]
    assert listed.num_edges == 6


def test_a_sqlite_file_that_is_written_meanwhile_is_refused(tmp_path, monkeypatch):
    def run(script):
        with closing(sqlite3.connect(tmp_path / "bank.db")) as database:
            database.executescript(script)

    def after_a_write(batches):
        run("DELETE FROM paid")
        return batches

    run(BANK)
    os.utime(tmp_path / "bank.db", (0, 0))
    monkeypatch.setattr(_databases, "within_limits", after_a_write)
    with pytest.raises(UserError, match="it changed while it was read"):
        read_graph(tmp_path / "bank.db", table="paid")
