"""A million nodes with a hub of 100,000 edges: from CSV files, and by other tools.

gadmore is timed from file to file, imports included. The others start with the graph in memory.
"""

import numpy as np

from benchmarks.speed._bench import Bench
from benchmarks.speed._detectors import COMPARED_COLUMNS, Task, compare
from benchmarks.speed._report import reporting_failure, rounded
from benchmarks.tables import print_header, print_row

_SIZE = 1_000_000
_FROM_CSV = "`gadmore score`, CSV with string ids"


def report(bench: Bench) -> None:
    files = bench.graph(_SIZE)
    title, ours = f"{files.num_nodes:,} nodes", bench.score(files)
    print_header("Graph", "Detector", *COMPARED_COLUMNS)
    print_row(title, "`gadmore score`, .npz", *ours.cells, "")
    with reporting_failure(title, _FROM_CSV):
        from_csv = bench.score(bench.tables(_SIZE))
        ratio = from_csv.cost.seconds / ours.cost.seconds
        print_row(title, _FROM_CSV, *from_csv.cells, f"{rounded(ratio)}x")
        bench.goals.at_most("A million nodes from CSV, in times from .npz", ratio, 1.5)

    labels = np.isin(np.arange(files.num_nodes), np.load(files.truth))
    task = Task(title, files.graph, labels, repeats=1)
    compare(bench, "OddBall", task, ours, goal=2)
    compare(bench, "IsolationForest", task, ours)
