"""Folders, patterns and archives of parts."""

import gzip
import zipfile
from datetime import date, datetime

import pytest

from data_contracts.errors import UserError
from gadmore_core.reading import read_graph, read_labels
from gadmore_core.reading.sheets import SheetRequest, _archives, _streams, open_sheet

HEADER = "from,to,amount\n"
ONE = HEADER + "a,b,1\n"


def cells_of(path):
    sheet = open_sheet(path, "edge", SheetRequest(min_columns=2))
    return {name: cells.to_pylist() for name, cells in sheet.columns.items()}


def test_each_event_knows_its_part_and_row_after_others_are_dropped(folder):
    files = {
        "part-10.csv": HEADER + "c,d,3\n",
        "part-2.csv": f"Title\n\n{ONE}-,-,9\nb,c,2\n",
        "part-3.jsonl": '\n{"from": "d", "to": "a", "amount": 4}\n',
    }
    graph = read_graph(folder(files))
    assert graph.events()[["event_id", "file", "row", "amount"]].to_numpy().tolist() == [
        ["part-2.csv:4", "part-2.csv", 4, 1],
        ["part-2.csv:6", "part-2.csv", 6, 2],
        ["part-3.jsonl:2", "part-3.jsonl", 2, 4],
        ["part-10.csv:2", "part-10.csv", 2, 3],
    ]
    assert graph.audit.read[0] == "parts: 5 rows of 3 columns in 3 parts; 4 used, 1 naming nobody"


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (["007"], [12], ["007", "12"]),
        (["x"], [12.0], ["x", "12"]),
        ([1], [2.5], [1, 2.5]),
        ([2**60 + 1], [2.0], [str(2**60 + 1), "2"]),
        ([None], [3], [None, 3]),
        ([date(2025, 1, 2)], [datetime(2025, 1, 3)], ["2025-01-02", "2025-01-03 00:00:00.000000"]),
        ([["a", "b"]], [["c"]], [["a", "b"], ["c"]]),
    ],
)
def test_parts_of_different_types_lose_nothing(folder, one, other, expected):
    assert cells_of(folder({"0.pq": {"cell": one}, "1.pq": {"cell": other}})) == {"cell": expected}


def test_partitions_are_columns_of_text_unless_the_part_has_them(folder):
    files = {
        "branch=007/to=z/0.csv": "from,to\na,b\n",
        "branch=__HIVE_DEFAULT_PARTITION__/to=z/0.csv": "from,to\nb,c\n",
        "branch=a%2Fb/to=z/0.csv": "from\nc\n",
    }
    assert cells_of(folder(files)) == {
        "from": ["a", "b", "c"],
        "to": ["b", "c", "z"],
        "branch": ["007", None, "a/b"],
    }


def test_what_is_missing_or_passed_over_is_in_the_audit(folder):
    files = {
        "0.csv": "from,to,memo\na,b,\n",
        "1.csv": "To,From\nc,b\n",
        "2.csv.gz": gzip.compress(b"\n"),
    }
    graph = read_graph(folder(files | {"_old.csv": ONE, ".DS_Store": "x"}))
    assert graph.events()[["source", "target"]].to_numpy().tolist() == [["a", "b"], ["b", "c"]]
    assert graph.audit.ignored[-3:] == [
        "in parts, column memo is missing from 1.csv, and empty there",
        "in parts, 1 part without rows",
        "in parts, _old.csv: no part of the table",
    ]


def test_json_parts_name_only_the_cells_that_they_have(folder):
    line = '{"from": "a", "to": "b", "%s": 1}'
    cells = cells_of(folder({"0.json": line % "fee", "1.json": line % "tip"}))
    assert (cells["fee"], cells["tip"]) == ([1, None], [None, 1])


def test_a_header_that_a_short_part_hides_is_no_row(folder):
    files = {"0.csv": "payer,to\na,b\n", "1.csv": "TO,PAYER\nTO,c\n"}
    assert cells_of(folder(files)) == {"payer": ["a", "c"], "to": ["b", "TO"]}


def test_parts_without_headers_keep_their_columns_apart(folder):
    cells = cells_of(folder({"0.csv": "1,2,,4\n", "1.csv": "5,6,7,\n"}))
    assert cells == {"1": ["1", "5"], "2": ["2", "6"], "3": [None, "7"], "4": ["4", None]}


def test_a_linked_part_counts_once_and_a_name_with_brackets_is_no_pattern(folder):
    parts = folder({"b[1].csv": ONE, "b1.csv": HEADER + "b,c,2\n"})
    (parts / "a.csv").symlink_to("b1.csv")
    (parts / "again").symlink_to(parts)
    assert sorted(read_graph(parts).events()["file"]) == ["b1.csv", "b[1].csv"]
    assert cells_of(parts / "b[1].csv")["from"] == ["a"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"0.csv": ONE, "1.csv": ONE + "a,b\n"}, "parts: 1.csv: row 3 has 2 cells"),
        ({"0.csv": ONE, "1.csv": ONE + "b,c,inf\n"}, "parts, column amount, row 3 of 1.csv: an"),
        ({"0.csv": ONE, "1.parquet": b"PAR1"}, "parts: 1.parquet: it cannot be read"),
        ({"0.csv": ONE, "1.csv": "from,to,amt\na,b,1\n"}, "1.csv has the columns from, to, amt"),
        ({"0.csv": ONE, "1.csv": "to,amount\nb,1\n"}, "column from: it is missing from 1.csv"),
        ({"0.csv": ONE, "1.csv": "from,to\nb,c\n"}, "column amount: it is missing from 1.csv"),
        ({"edges.csv": ONE, "nodes.csv": "id,age\na,3\n"}, "nodes.csv has the columns id, age"),
        ({"edges.txt": "1 2\n", "labels.txt": "1 0\n"}, "seem to be different tables"),
        ({"0.txt": "1 2\n", "1.txt": "1 2 3\n"}, "1.txt has 3 columns, and 0.txt has 2"),
        ({"0.csv": "ann,bob\nbob,cy\n", "1.csv": "di,ed\n"}, "give --no-header"),
        ({"0.csv": ONE, "1.orc": "x"}, "1.orc: a table's name must end in"),
        ({"0.csv": "", "_SUCCESS": ""}, "every part is empty"),
        ({"_SUCCESS": ""}, "no file of a table is there, only _SUCCESS"),
        ({"0.csv": ONE, "_delta_log/0.json": "{}"}, "Delta Lake table"),
    ],
)
def test_a_folder_that_is_not_one_table_is_refused(folder, files, message):
    with pytest.raises(UserError, match=message):
        read_graph(folder(files))


def test_nodes_and_labels_may_be_parts_too(folder, write):
    parts = folder({"n0.csv": "id,age\na,3\n", "n1.csv": "id,age\nb,4\n", "x.csv": "id,age\na,5\n"})
    graph = read_graph(write("e.csv", ONE), parts / "n*")
    assert graph.records.node_columns[0].values.tolist() == [3, 4]
    with pytest.raises(UserError, match=r"row 2 of x\.csv: .* duplicate of row 2 of n0\.csv"):
        read_graph(write("e.csv", ONE), parts)
    folder({"l0.csv": "id,label\na,1\n", "l1.csv": "label,id\n0,b\n"})
    assert read_labels(parts / "l*").to_numpy().tolist() == [["a", 1], ["b", 0]]


def test_the_limits_hold_for_all_parts_together(folder, monkeypatch):
    monkeypatch.setattr(_streams, "MAX_EDGES", 1)
    with pytest.raises(UserError, match="2 rows or more, and the limit is 1"):
        read_graph(folder({"0.csv": ONE, "1.csv": ONE}))


def test_an_archives_tables_are_chosen_by_name_or_pattern(archive):
    path = archive({"x\\paid.csv": ONE, "x\\accounts.csv": "id,age\na,3\nb,4\n"})
    for graph in (
        read_graph(path, table="x/paid.csv", nodes_table="*/acc*"),
        read_graph(path / "x/paid.csv", path / "x/accounts.csv"),
    ):
        assert graph.events().loc[0, ["event_id", "file"]].tolist() == [2, "paid.csv"]
        assert graph.records.node_columns[0].values.tolist() == [3, 4]
    with pytest.raises(UserError, match=r"no 'paid' in it; it has x/accounts\.csv, x/paid\.csv"):
        read_graph(path, table="paid")


def test_an_archive_that_could_be_a_bomb_or_is_damaged_is_refused(archive, write, monkeypatch):
    packed = archive({"e.csv": ONE}).read_bytes()
    for path, message in (
        (archive({"inner": packed}, "nested.zip"), "inner: it is an archive within an archive"),
        (archive({"e.csv": ONE}, "bz.zip", zipfile.ZIP_BZIP2), "other than Deflate"),
        (write("cut.zip", packed[:-30]), r"cut\.zip: it cannot be read"),
    ):
        with pytest.raises(UserError, match=message):
            read_graph(path)
    monkeypatch.setattr(_archives, "MAX_FILE_BYTES", 30)
    with pytest.raises(UserError, match="42 bytes when unpacked, and the limit is 30"):
        read_graph(archive({"0.csv": ONE, "1.csv": ONE}))
