"""The time to read the same payments from each source: `python -m benchmarks.sources`."""

import sqlite3
import tempfile
import timeit
import zipfile
from contextlib import closing
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from benchmarks.tables import print_header, print_row
from gadmore_core.reading import read_graph

_PAYMENTS, _ACCOUNTS, _SECONDS = 2_000_000, 200_000, 90 * 86400


def _payments() -> pa.Table:
    rng = np.random.default_rng(0)
    sender, receiver = np.char.zfill(rng.integers(_ACCOUNTS, size=(2, _PAYMENTS)).astype("U7"), 7)
    amount = rng.lognormal(4, 1, _PAYMENTS).round(2)
    time = np.datetime64("2025-01-01T00:00:00") + np.sort(rng.integers(_SECONDS, size=_PAYMENTS))
    return pa.table({"sender": sender, "receiver": receiver, "amount": amount, "time": time})


def _write_everywhere(table: pa.Table, folder: Path) -> list[str]:
    """Returns the names of the sources, of which the single CSV file is the first."""
    names = []
    for kind, write in (("csv", csv.write_csv), ("parquet", parquet.write_table)):
        write(table, folder / f"one.{kind}")
        names.append(f"one.{kind}")
        for count in (100, 2000):
            names.append(f"{count}-{kind}-parts")
            (parts := folder / names[-1]).mkdir()
            for number in range(count):
                size = len(table) // count
                write(table.slice(number * size, size), parts / f"{number}.{kind}")
    with zipfile.ZipFile(folder / "one.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(folder / "one.csv", "one.csv")
    with duckdb.connect(folder / "one.duckdb") as database:
        database.from_arrow(table).create("payments")
        database.execute("COPY payments TO ? (FORMAT json)", [str(folder / "one.jsonl")])
    with closing(sqlite3.connect(folder / "one.sqlite")) as connection:
        table.to_pandas().astype({"time": str}).to_sql("payments", connection, index=False)
    return [*names, "one.zip", "one.jsonl", "one.duckdb", "one.sqlite"]


def main() -> None:
    """Print the better of two readings of each source, and its ratio to one CSV file."""
    with tempfile.TemporaryDirectory() as folder:
        seconds = {
            name: min(
                timeit.repeat(
                    partial(read_graph, Path(folder, name)), "gc.enable()", number=1, repeat=2
                )
            )
            for name in _write_everywhere(_payments(), Path(folder))
        }
    print_header("Source", "Seconds", "Against one CSV file")
    for name, taken in seconds.items():
        print_row(name, f"{taken:.1f}", f"{taken / seconds['one.csv']:.1f}")


if __name__ == "__main__":
    main()
