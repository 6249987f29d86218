"""Where a million nodes' time and memory go, in Python.

The real pipeline runs while a thread samples its stack. A sample counts for the outermost package
on the stack that is a stage.
"""

import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import psutil

from benchmarks.speed._bench import Bench, score_in_python
from benchmarks.speed._files import GraphFiles
from benchmarks.speed._processes import Cost, isolated, peak_gib
from benchmarks.speed._report import COST_COLUMNS, cost_cells
from benchmarks.tables import print_header, print_row

_STAGES = {
    "gadmore_core.reading": "Read",
    "gadmore_core.numerics.adjacency": "Adjacency",
    "gadmore_core.evidence": "Evidence",
    "gadmore_core.paper.alignment": "Alignment",
    "gadmore_core.paper.model": "Network",
    "gadmore_core.scoring": "Combination",
    "gadmore_core.findings": "Findings",
    "data_contracts.storage": "Write",
}
_OTHER = "Other"
_INTERVAL = 0.01  # seconds between samples


def report(bench: Bench) -> None:
    output = bench.scratch / "stages.csv"
    costs = isolated(_profile, bench.graph(1000), bench.graph(1_000_000), output)
    whole = Cost(sum(c.seconds for c in costs.values()), max(c.peak_gib for c in costs.values()))
    print_header("Stage", *COST_COLUMNS, "Share of the time")
    for stage, cost in (costs | {"All": whole}).items():
        print_row(stage, *cost_cells(cost), f"{cost.seconds / whole.seconds:.0%}")


def _profile(warm_up: GraphFiles, files: GraphFiles, output: Path) -> dict[str, Cost]:
    score_in_python(warm_up, output)
    return _cost_by_stage(lambda: score_in_python(files, output))


def _cost_by_stage(work: Callable[[], object]) -> dict[str, Cost]:
    costs = dict.fromkeys([*_STAGES.values(), _OTHER], Cost(0, 0))
    worker, process, done = threading.get_ident(), psutil.Process(), threading.Event()

    def sample() -> None:
        last_time, last_peak = perf_counter(), peak_gib()
        while not done.wait(_INTERVAL):
            # A call into C can hold this thread up, so a sample stands for all the time since
            # the last one, and for any new peak that was reached meanwhile.
            stage, now, peak = _stage_of(worker), perf_counter(), peak_gib()
            memory = peak if peak > last_peak else process.memory_info().rss / 2**30
            seconds, highest = costs[stage]
            costs[stage] = Cost(seconds + now - last_time, max(highest, memory))
            last_time, last_peak = now, peak

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    work()
    done.set()
    sampler.join()
    return costs


def _stage_of(thread: int) -> str:
    stack = traceback.walk_stack(sys._current_frames()[thread])
    modules = [frame.f_globals.get("__name__", "") for frame, _ in stack]
    stages = (
        stage
        for module in reversed(modules)
        for package, stage in _STAGES.items()
        if module.startswith(package)
    )
    return next(stages, _OTHER)
