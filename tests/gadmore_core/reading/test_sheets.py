"""The same table, saved in the ways that people save tables."""

import gzip
import io
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.reading import read_graph
from gadmore_core.reading.sheets import _streams

CLEAN = "from,to,amount\n007,12,1.5\n12,9,20\n9,007,3.25\n12,007,4\n"
HEADER, *ROWS = CLEAN.splitlines()
BODY = "\n".join(ROWS)
FRAME = pd.read_csv(io.StringIO(CLEAN), dtype={"from": str, "to": str})


def edges_in(path, **options):
    graph = read_graph(path, **options)
    ends = (graph.node_ids[end] for end in graph.edge_index)
    return [f"{a},{b},{c:g}" for a, b, c in zip(*ends, graph.records.amount.values, strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "   "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n  \n"),
        CLEAN.upper(),
        "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Payments, first quarter\n\n" + CLEAN,
        'The "Q1 export\n' + CLEAN,
        "Payments,,\n,,\n" + CLEAN,
        "Exported by,Ann,2024-01-31\nAccount,12,main\n\n" + CLEAN,
        "Parties,,Money\n" + CLEAN,
        CLEAN + "Total,,28.75\n",
        CLEAN + "\n4 rows exported\n",
        f"{HEADER}\n{ROWS[0]}\n{HEADER}\n" + "\n".join(ROWS[1:]),
        BODY,
        "\ufeff" + BODY.replace(",", " "),
        "# A graph, with 3 nodes\n% more\n" + BODY.replace(",", " \t").replace("\n", "\n# note\n"),
        "# FromNodeId\tToNodeId\tWeight\n" + BODY.replace(",", "\t"),
        "".join("{} {} {{'weight': {}}}\n".format(*row.split(",")) for row in ROWS),
        FRAME.to_csv(),
        f" from | to | amount\n------+----+-------\n{BODY.replace(',', ' | ')}\n(4 rows)\n",
        '"from" "to" "amount"\n'
        + "".join('"{}" "{}" "{}" {}\n'.format(n, *r.split(",")) for n, r in enumerate(ROWS, 1)),
        FRAME.iloc[:, ::-1].to_csv(index=False),
    ],
)
def test_every_spelling_of_a_text_table_gives_the_same_edges(write, text):
    assert edges_in(write("edges.csv", text)) == ROWS


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("e.CSV.gz", lambda path: path.write_bytes(gzip.compress(CLEAN.encode()))),
        ("e.tsv.gz", lambda path: FRAME.to_csv(path, sep="\t", index=False)),
        ("e.parquet", lambda path: FRAME.astype({"from": "category"}).to_parquet(path)),
        ("e.xlsx", lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=1)),
    ],
)
def test_every_format_gives_the_same_edges_and_is_named_when_damaged(tmp_path, name, save):
    path = tmp_path / name
    save(path)
    assert edges_in(path) == ROWS
    content = path.read_bytes()
    for kept in (len(content) - 12, 0):
        path.write_bytes(content[:kept])
        with pytest.raises(InvalidDataError, match=name):
            read_graph(path)


def test_a_workbook_may_hold_both_tables_and_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported for review"])
    for title, rows in {
        "Links": [["from", "to", "amount"], [1, 2, 1.234], [2, "x", 950], [1, "x", 2.125]],
        "People": [["id", "age"], [1, 30], [2, "41"], ["x", 50]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "b.xlsx")
    with pytest.raises(InvalidDataError, match="Links, People all hold tables"):
        read_graph(tmp_path / "b.xlsx")
    graph = read_graph(tmp_path / "b.xlsx", sheet="links", nodes_sheet="People")
    assert list(graph.node_ids) == ["1", "2", "x"]
    assert graph.records.amount.values.tolist() == [1.234, 950, 2.125]
    assert graph.records.node_columns[0].values.tolist() == [30, 41, 50]


def test_a_first_row_of_words_is_a_header_unless_it_recurs_or_the_user_says_so(write):
    assert read_graph(write("e.csv", "ann,bob\nbob,cy\n")).num_edges == 2
    assert read_graph(write("e.csv", "u1,u2\nu3,u4\n")).num_edges == 2
    assert read_graph(write("e.csv", "user1,user2\nuser10,user22\n")).num_edges == 1
    assert read_graph(write("e.csv", "ann@x.org,bob@x.org\ncy@x.org,di@x.org\n")).num_edges == 2
    assert read_graph(write("e.csv", "teacher,pupil\nann,bob\n")).num_edges == 1
    assert read_graph(write("e.csv", "ann,bob\ncy,dee\n"), no_header=True).num_edges == 2


def test_an_id_that_starts_like_a_comment_is_an_id_under_a_header(write):
    graph = read_graph(write("e.csv", "from,to\n#tag,a\n# a real comment\n%20,a\n"))
    assert set(graph.node_ids) == {"#tag", "%20", "a"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "e.csv: it is empty"),
        ("\n \n", "e.csv: it is empty"),
        (HEADER, "e.csv: it has no rows"),
        (
            CLEAN + "9,1",
            "e.csv: row 6 has 2 cells, but the table has 3 columns: '9,1'; is the file",
        ),
        (CLEAN + "9", "e.csv: row 6 has 1 cell"),
        (CLEAN + '9,12,"5', "e.csv.* row 6"),
        (CLEAN.replace("1.5", '"1.5'), "e.csv: row 2 opens a quote"),
        ("0 1 0 " * 5, "look like a matrix"),
        (CLEAN.replace("1.5", "1,5"), "e.csv: row 2 has 4 cells"),
        ("1 2\n\n2 3\n3\n", "e.csv: row 4 has 1 cell"),
        ("Title\n\n" + CLEAN + "\n# note\n9,12,inf\n", "e.csv, column amount, row 10: an infinite"),
        (CLEAN.replace("007", "\xe9").encode("cp1252"), "not utf-8 text"),
    ],
)
def test_a_broken_file_is_explained_by_its_own_row_numbers(write, text, message):
    with pytest.raises(InvalidDataError, match=message):
        read_graph(write("e.csv", text))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_can_be_named(write, encoding):
    path = write("e.csv", "from,to\nZo\xeb,Ann\n".encode(encoding))
    assert list(read_graph(path, encoding=encoding).node_ids) == ["Ann", "Zo\xeb"]


def test_a_file_past_a_limit_is_refused(write, monkeypatch):
    with pytest.raises(InvalidDataError, match="row 1 is past the limit"):
        read_graph(write("e.csv.gz", gzip.compress(b"0" * 2**23)))
    with pytest.raises(InvalidDataError, match="100,001 columns, and the limit is 100,000"):
        read_graph(write("e.csv", "1," * 100_000 + "1\n"))
    monkeypatch.setattr(_streams, "MAX_EDGES", 3)
    with pytest.raises(InvalidDataError, match="4 rows or more, and the limit is 3"):
        read_graph(write("e.csv", CLEAN))


def test_a_cell_may_hold_a_line_break(write):
    assert read_graph(write("e.csv", 'from,to,memo\na,b,"x,\ny, z, w"\nb,c,"ok"')).num_edges == 2


def test_cells_merged_down_a_column_belong_to_each_row(tmp_path):
    FRAME.groupby(["from", "to"]).sum().to_excel(tmp_path / "e.xlsx")
    assert sorted(edges_in(tmp_path / "e.xlsx")) == sorted(ROWS)


def test_lists_without_a_header_from_numpy_pandas_and_snap(write, tmp_path):
    pairs = np.random.default_rng(0).integers(8, size=(40, 2))
    np.savetxt(tmp_path / "numpy.txt", pairs)
    indexed = write("pandas.csv", pd.DataFrame(pairs).to_csv(header=False))
    timed = write("snap.txt", "".join(f"{a} {b} {1082040961 + a}\n" for a, b in pairs))
    for path in (tmp_path / "numpy.txt", indexed, timed):
        graph = read_graph(path)
        assert graph.node_ids.astype(int).to_numpy()[graph.edge_index.T].tolist() == pairs.tolist()
    assert graph.records.time.kind == "date"


ADDRESS = "Acme\n1 High St, Flat 2, Leeds, UK\n\nsee, a, b, c"


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("place", [0, 2, 3])
@pytest.mark.parametrize("copies", [1, 40])  # 40 reach past the lines that the layout is judged by
def test_quoted_line_breaks_are_read_in_any_column(write, separator, place, copies):
    table = pd.concat([FRAME.assign(amount=FRAME["amount"] + n) for n in range(copies)])
    table.insert(place, "memo\n(free text)", [ADDRESS, "x", 'a "b"\nc', "thanks\n"] * copies)
    graph = read_graph(write("e.csv", table.to_csv(index=False, sep=separator)))
    events = graph.events()
    assert events["amount"].tolist() == table["amount"].tolist()
    assert events["row"].tolist() == list(range(2, len(table) + 2))


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("place", [2, 3])
@pytest.mark.parametrize(
    "strays", [{3: '"Big deal', 9: '5" nail'}, {3: '"Big', 9: 'nail 5"'}, {3: '"'}, {11: '"Big'}]
)
def test_a_stray_quote_swallows_no_rows(write, separator, place, strays):
    rows = [["from", "to", "amount"]] + [[f"a{n}", f"b{n % 5}", f"{n}.5"] for n in range(11)]
    for number, row in enumerate(rows):
        row.insert(place, strays.get(number, "memo"))
    graph = read_graph(write("e.tsv", "".join(separator.join(row) + "\n" for row in rows)))
    assert graph.events()["amount"].tolist() == [n + 0.5 for n in range(11)]


@pytest.mark.parametrize("name", ["e.jsonl", "e.ndjson.gz", "conn.log"])
def test_json_lines_are_a_table(write, name):
    text = FRAME.to_json(orient="records", lines=True).encode()
    assert edges_in(write(name, gzip.compress(text) if name.endswith("gz") else text)) == ROWS


def test_json_lines_may_have_comments(write):
    text = "# March\n" + FRAME.to_json(orient="records", lines=True)
    assert edges_in(write("e.jsonl", text)) == ROWS


def test_json_lines_keep_nested_ids_and_time_zones(write):
    line = (
        '{"sender": {"id": "%s"}, "receiver": {"id": "b"}, "time": "2025-03-01T09:00:00+09:00"}\n'
    )
    events = read_graph(write("e.jsonl", line % "007" + line % "008")).events()
    assert events["source"].tolist() == ["007", "008"]
    assert str(events["time"][0]) == "2025-03-01 09:00:00+09:00"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"from": "a", "to": "b"}]', "JSON array"),
        ('{"from": "a", "to": "b"}\n{"from": 1, ', "row 2 cannot be read"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n", r"ends in \.mtx"),
        ("<?xml version='1.0'?>\n<Document a b>\n", "XML"),
        ("*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n", "Pajek"),
    ],
)
def test_text_that_is_no_table_is_refused(write, text, message):
    with pytest.raises(InvalidDataError, match=message):
        read_graph(write("e.txt", text))


def test_a_zeek_log_is_named_by_its_fields_line(write):
    head = "#path\tconn\n#fields\tts\tuid\tid.orig_h\tid.resp_h\n#types\ttime\tstring\taddr\taddr\n"
    graph = read_graph(
        write("conn.log", head + "1740787437.5\tC1\t10.0.0.1\t10.0.0.2\n#close\t2025\n")
    )
    assert graph.events().loc[0, ["event_id", "source", "target"]].tolist() == [
        "C1",
        "10.0.0.1",
        "10.0.0.2",
    ]


def test_parquets_bytes_are_hex_or_text_and_its_old_timestamps_do_not_wrap(tmp_path):
    times = pa.array([datetime(2024, 1, 1), datetime(9999, 12, 31)], pa.timestamp("us"))
    table = pa.table({"from": [b"\x00\xff", b"\x01\x80"], "to": [b"ann", b"bob"], "time": times})
    pq.write_table(table, tmp_path / "e.parquet", use_deprecated_int96_timestamps=True)
    events = read_graph(tmp_path / "e.parquet").events()
    assert [*events["source"], *events["target"]] == ["00ff", "0180", "ann", "bob"]
    assert events["time"].isna().tolist() == [False, True]


def test_durations_are_seconds(tmp_path, write):
    spans = [timedelta(minutes=37), timedelta(hours=26), timedelta(0)]
    book = openpyxl.Workbook()
    for row in [["from", "to", "duration"], *(["a", "b", span] for span in spans)]:
        book.active.append(row)
    book.save(tmp_path / "e.xlsx")
    text = write("e.csv", "from,to,duration\na,b,00:37:00\na,b,26:00:00\na,b,0 days 00:00:00\n")
    for path in (tmp_path / "e.xlsx", text):
        assert read_graph(path).records.amount.values.tolist() == [2220, 93600, 0]


@pytest.mark.parametrize("ids", [("12", '"007"'), (str(10**19 + 1), str(10**19 + 2))])
def test_json_ids_that_change_type_or_are_too_long_for_a_number_stay_as_written(write, ids):
    lines = [f'{{"from": {{"id": {one}}}, "to": "b", "amount": 1.5}}\n\n' for one in ids]
    events = read_graph(write("e.jsonl", "".join(lines))).events()
    assert events["source"].tolist() == [one.strip('"') for one in ids]
    assert events[["row", "amount"]].to_numpy().tolist() == [[1, 1.5], [3, 1.5]]


def test_a_nested_json_time_keeps_its_zone(write):
    line = '{"from": "a", "to": "b", "event": {"time": "2025-03-01T09:00:00+09:00"}}'
    assert str(read_graph(write("e.jsonl", line)).events()["time"][0]).endswith("09:00:00+09:00")
