"""What a command costs before any real work, against the libraries that it cannot do without."""

import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.graphs import path_of
from benchmarks.speed._bench import Bench
from benchmarks.speed._processes import command_cost, script
from benchmarks.speed._report import COST_COLUMNS, cost_cells, reporting_failure, rounded
from benchmarks.tables import print_header, print_row

_EMPTY_FLOW = """
import os
os.environ["PREFECT_SERVER_EPHEMERAL_ENABLED"] = "true"
os.environ["PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS"] = "300"
from prefect import flow
flow(lambda: None, name="empty")()
"""

Command = Sequence[str | Path]


def report(bench: Bench) -> None:
    with reporting_failure("Against `import torch`"):
        _against_torch(bench)
    _against_prefect(bench)


def _against_torch(bench: Bench) -> None:
    bench.warm_up()
    gadmore, scores = script("gadmore"), bench.scratch / "cora.csv"
    commands: dict[str, Command] = {
        "`import torch`": [sys.executable, "-c", "import torch"],
        "`gadmore --help`": [gadmore, "--help"],
        "`gadmore score cora.mat`": [gadmore, "score", path_of("cora"), "-o", scores],
    }
    ratios = _compare(commands, bench.repeats(5))
    for (title, ratio), limit in zip(ratios.items(), (0.25, 3.5), strict=True):
        bench.goals.at_most(f"{title}, in imports of torch", ratio, limit)


def _against_prefect(bench: Bench) -> None:
    demo: Command = [script("gadmore"), "benchmark", "--suite", "demo", "--seeds", "1"]
    reruns: dict[str, Command] = {"Cached demo benchmark, gadmore": [*demo, "--methods", "gadmore"]}
    if not bench.quick:
        reruns["Cached demo benchmark, all methods"] = demo
    command_cost(*list(reruns.values())[-1])  # fills the cache, and creates Prefect's database
    empty_flow = {"An empty flow on a temporary server": [sys.executable, "-c", _EMPTY_FLOW]}
    for title, ratio in _compare({**empty_flow, **reruns}, bench.repeats(2)).items():
        bench.goals.near(f"{title}, in starts of Prefect", ratio, 1)


def _compare(commands: dict[str, Command], rounds: int) -> dict[str, float]:
    """Each later command's best time over the first's. They take turns, to share any noise."""
    print_header("Command", *COST_COLUMNS, "Against the first")
    readings = [[command_cost(*command) for command in commands.values()] for _ in range(rounds)]
    best = [min(costs) for costs in zip(*readings, strict=True)]
    ratios = {}
    for title, cost in zip(commands, best, strict=True):
        ratios[title] = cost.seconds / best[0].seconds
        print_row(title, *cost_cells(cost), f"{rounded(ratios[title])}x")
    return dict(list(ratios.items())[1:])
