"""`gadmore score` on made-up payment exports: what it finds, and how long it takes file to file.

python -m benchmarks.own_graph
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import pandas as pd

_SIZES = (400, 20_000, 200_000, 2_000_000)
_COMMAND = "import sys, flows.cli; sys.exit(flows.cli.main())"


def main() -> None:
    print("| Accounts | Payments | Planted | Found | Time | Peak memory |")
    print("| ---: | ---: | ---: | ---: | ---: | ---: |")
    for size in _SIZES:
        with tempfile.TemporaryDirectory() as folder:
            print(_row(size, Path(folder)), flush=True)


def _row(size: int, folder: Path) -> str:
    # In a process of its own, since a child's peak memory starts at its parent's.
    generate = ["-m", "benchmarks.exports", str(folder), "--accounts", str(size), "--seed", "11"]
    subprocess.run([sys.executable, *generate], check=True)
    files = (folder / name for name in ("payments.csv", "accounts.csv", "s.csv", "r.html"))
    flags = [
        str(part)
        for pair in zip(("score", "--nodes", "-o", "--report"), files, strict=True)
        for part in pair
    ]
    start = perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _COMMAND, *flags], stdout=subprocess.DEVNULL
    ) as run:
        peak = os.wait4(run.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    seconds = perf_counter() - start

    truth = pd.read_csv(folder / "truth.csv", dtype=str)["account"]
    found = pd.read_csv(folder / "s.csv", dtype=str, nrows=len(truth))["node_id"].isin(truth)
    with (folder / "payments.csv").open("rb") as file:
        payments = sum(1 for _ in file) - 1
    cells = (f"{size:,}", f"{payments:,}", f"{len(truth):,}", f"{found.mean():.0%}")
    return f"| {' | '.join(cells)} | {seconds:.1f} s | {peak / 2**30:.1f} GiB |"


if __name__ == "__main__":
    main()
