"""Every source gives the scores of the same rows as CSV."""

import gzip
import io
import os
import sqlite3
import sys
import zipfile
from contextlib import closing

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pytest

from gadmore_core import Detector, read_graph
from tests.payments import payments

PAID = payments().replace({r"^A": ""}, regex=True)  # so that ids are like 007, and one is MULE
PAID["channel"] = ["card", "on line", "cash/atm"] * 102 + ["card"]
AS_TEXT = PAID.astype({"time": str})
THIRDS = [PAID[:100], PAID[100:110], PAID[110:]]


def csv(table, **options):
    return table.to_csv(index=False, **options).encode()


def json_lines(table):
    return table.astype({"time": str}).to_json(orient="records", lines=True).encode()


def workbook(table):
    table.to_excel(content := io.BytesIO(), index=False)
    return content.getvalue()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


FILES = {
    "e.jsonl": lambda: json_lines(PAID),
    "e.zip": lambda: zipped({"e.csv": csv(PAID), "__MACOSX/._e.csv": b"\0", "README.txt": "Hi"}),
    "parts.zip": lambda: zipped({f"e/{n}.parquet": t.to_parquet() for n, t in enumerate(THIRDS)}),
    "book.zip": lambda: zipped({"e.xlsx": workbook(PAID)}),
    "000000_0": lambda: PAID.to_parquet(),
}
FOLDERS = {
    "formats": lambda: {
        "a.csv.gz": gzip.compress(csv(THIRDS[0], sep="\t")),
        "b.parquet": THIRDS[1].iloc[:, ::-1].to_parquet(index=False),
        "c.jsonl": json_lines(THIRDS[2]).replace(b"sender", b"SENDER"),
        "d.csv": csv(PAID[:0]),
        "e.csv": b"",
        "f.parquet": PAID[:0].to_parquet(),
        "_SUCCESS": b"",
        ".a.csv.gz.crc": b"crc\0",
        "_temporary/0/a.csv": csv(THIRDS[0]),
    },
    "split": lambda: {
        f"xa{letter}": csv(table, header=letter == "a")
        for letter, table in zip("abc", THIRDS, strict=True)
    },
    "zips": lambda: {
        "a.zip": zipped({"1.csv": csv(THIRDS[0]), "2.csv": csv(THIRDS[1])}),
        "b.zip": zipped({"1.csv": csv(THIRDS[2])}),
    },
}
FRAMES = {
    "arrow": lambda: pa.table(PAID),
    "reader": lambda: pa.table(PAID).to_reader(max_chunksize=50),
    "dataset": lambda: ds.dataset(pa.table(PAID)),
    "polars": lambda: pl.from_pandas(PAID).cast({"channel": pl.Categorical}),
    "lazy": lambda: pl.from_pandas(PAID).lazy(),
}


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    detector, path = Detector.pretrained(), tmp_path_factory.mktemp("plain") / "e.csv"
    path.write_bytes(csv(PAID))
    expected = detector.score(path)
    assert expected["node_id"][0] == "MULE"

    def check(given, **options):
        graph = read_graph(given, **options)
        assert len(set(graph.event_ids().to_pylist())) == len(PAID)
        pd.testing.assert_frame_equal(detector.score(graph), expected, atol=1e-6)

    return check


@pytest.mark.parametrize("name", FILES)
def test_a_file(check, write, name):
    check(write(name, FILES[name]()))


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_of_parts(check, folder, name):
    check(folder(FOLDERS[name]()))


def test_a_pattern(check, folder):
    files = {f"2025/0{n}/paid.csv": csv(table) for n, table in enumerate(THIRDS)}
    check(f"{folder(files | {'2025/01/accounts.csv': 'id,age'})}/**/paid*.csv")


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_hive_partitions_as_arrow_writes_them(check, tmp_path, kind):
    options = {"format": kind, "partitioning": ["channel"], "partitioning_flavor": "hive"}
    ds.write_dataset(pa.table(PAID), tmp_path, **options)
    check(tmp_path)


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame(check, name):
    check(FRAMES[name]())


@pytest.mark.parametrize(
    "content",
    [csv(PAID), gzip.compress(json_lines(PAID)), PAID.to_parquet(), FILES["e.zip"]()],
    ids=["csv", "gzipped json lines", "parquet", "zip"],
)
def test_standard_input(check, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    check("-")


def test_a_pipe(check):
    read_end, write_end = os.pipe()
    with os.fdopen(read_end):
        with os.fdopen(write_end, "wb") as pipe:
            pipe.write(gzip.compress(csv(PAID)))
        check(f"/dev/fd/{read_end}")


def test_sqlite(check, tmp_path):
    with closing(sqlite3.connect(tmp_path / "bank.db")) as database:
        AS_TEXT.to_sql("paid", database, index=False)
    check(tmp_path / "bank.db")


def test_duckdb(check, tmp_path):
    with duckdb.connect(tmp_path / "bank.db") as database:
        database.from_arrow(pa.table(PAID)).create("paid")
        database.execute("ALTER TABLE paid ALTER amount TYPE DECIMAL(12, 2)")
    check(tmp_path / "bank.db")
