"""Training the paper's model on the four sources, from their files."""

from typing import Any

from benchmarks.graphs import SOURCES, paper_options, read
from benchmarks.measure import best_seconds
from benchmarks.speed._bench import Bench
from benchmarks.speed._processes import Cost, isolated, peak_gib
from benchmarks.speed._report import COST_COLUMNS, cost_cells, reporting_failure
from benchmarks.tables import print_header, print_row
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.methods.registry import create_method

_RUNS: dict[str, dict[str, Any]] = {
    "One seed, default settings": {},
    "One epoch on whole graphs, banks in use": {
        "training.whole_graphs": True,
        "training.epochs": 1,
        "training.cold_start_epochs": 0,
    },
}
_QUICK = {"training.epochs": 1, "model.width": 16, "model.expert_width": 8}


def report(bench: Bench) -> None:
    print_header("Training", *COST_COLUMNS)
    for title, changes in ({"One epoch, narrow": _QUICK} if bench.quick else _RUNS).items():
        with reporting_failure(title):
            print_row(title, *cost_cells(isolated(_cost, changes)))


def _cost(changes: dict[str, Any]) -> Cost:
    method = create_method("gadmore", changes)

    def train() -> None:
        sources = [
            method.prepare(AnalysedGraph(read(name).graph, paper_options(name))) for name in SOURCES
        ]
        method.fit(sources, seed=0)

    return Cost(best_seconds(train, repeats=1), peak_gib())
