"""`gadmore score` with its report, on made-up payment exports: what it finds, and at what cost."""

from pathlib import Path

import pandas as pd

from benchmarks.exports import write_export
from benchmarks.speed._bench import Bench
from benchmarks.speed._processes import command_cost, isolated, script
from benchmarks.speed._report import COST_COLUMNS, cost_cells, reporting_failure
from benchmarks.tables import print_header, print_row

_SIZES = (400, 20_000, 200_000, 2_000_000)
_SEED = 11


def report(bench: Bench) -> None:
    bench.warm_up()
    print_header("Accounts", "Payments", "Planted", "Found", *COST_COLUMNS)
    for size in _SIZES[:1] if bench.quick else _SIZES:
        with reporting_failure(f"{size:,}"):
            _measure(size, bench.scratch / "payments")


def _measure(size: int, folder: Path) -> None:
    num_payments = isolated(write_export, folder, size, _SEED)
    cost = command_cost(
        *(script("gadmore"), "score", folder / "payments.csv", "--nodes", folder / "accounts.csv"),
        *("-o", folder / "scores.csv", "--report", folder / "report.html"),
    )
    truth = pd.read_csv(folder / "truth.csv", dtype=str)["account"]
    found = pd.read_csv(folder / "scores.csv", dtype=str, nrows=len(truth))["node_id"].isin(truth)
    counts = (f"{count:,}" for count in (size, num_payments, len(truth)))
    print_row(*counts, f"{found.mean():.0%}", *cost_cells(cost))
