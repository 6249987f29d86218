"""gadmore-plus against other tools, on the five targets."""

from benchmarks.graphs import TARGETS, path_of, read
from benchmarks.speed._bench import Bench
from benchmarks.speed._detectors import COMPARED_COLUMNS, Task, compare, gadmore_plus
from benchmarks.speed._report import reporting_failure
from benchmarks.tables import print_header, print_row


def report(bench: Bench) -> None:
    print_header("Graph", "Detector", *COMPARED_COLUMNS)
    for name in TARGETS[-1:] if bench.quick else TARGETS:
        with reporting_failure(name):
            task = Task(name, path_of(name), read(name).labels, repeats=3)
            ours = gadmore_plus(task)
            print_row(name, "gadmore-plus", *ours.cells, "")
            compare(bench, "DOMINANT", task._replace(repeats=1), ours, goal=50)
            compare(bench, "OddBall", task, ours)
            compare(bench, "IsolationForest", task, ours)
