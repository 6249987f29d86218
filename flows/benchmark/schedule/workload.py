"""Roughly how long each trial takes, and how many are best run at once on this machine."""

from typing import TypeAlias

import torch

from data_contracts.memory import available_bytes
from flows.benchmark.plan import Plan
from gadmore_core.methods.registry import trained_as
from gadmore_core.numerics.devices import default_device

Workload: TypeAlias = dict[tuple[str, int], float]  # seconds, by method and seed

# One thread's training on the paper's sources, at the default settings. These order the trials and
# weigh them in the progress shown, so only their rough proportions matter.
_TRAINING_SECONDS = {
    "tam": 850,
    "gat": 500,
    "ia-ggad": 550,
    "gadmore": 350,
    "gadmore-plus": 350,
    "unprompt": 300,
    "anomalydae": 150,
    "anomalygfm": 150,
    "arc-10shot": 100,
}
_OTHER_TRAINING_SECONDS, _SCORING_SECONDS = 30, 5
_THREAD_SCALING = 0.8  # A trial is faster by the number of its threads to this power.
_START_SECONDS, _PROCESS_BYTES = 15, 3 * 2**30  # what a further process costs


def expected_seconds(plan: Plan) -> Workload:
    """Each trial's. One that borrows a model which the run trains anyway only has to score."""

    def training(method: str, seed: int) -> float:
        owner = "gadmore" if method in plan.variants else trained_as(method)
        if not plan.needs_sources(method, seed) or (owner != method and owner in plan.methods):
            return 0
        return _TRAINING_SECONDS.get(owner, _OTHER_TRAINING_SECONDS)

    return {
        (method, seed): training(method, seed) + _SCORING_SECONDS
        for method in plan.methods
        for seed in plan.seeds
    }


def best_process_count(plan: Plan) -> int:
    """The number of processes to share torch's threads between, so that the run ends soonest."""
    is_small = all(dataset.labels == "generated" for dataset in plan.datasets)
    if is_small or default_device().type != "cpu":
        return 1
    threads, longest_first = torch.get_num_threads(), sorted(expected_seconds(plan).values())[::-1]

    def duration(processes: int) -> float:
        loads = [0.0] * processes
        for seconds in longest_first:
            loads[loads.index(min(loads))] += seconds
        speed = (threads // processes) ** _THREAD_SCALING
        return max(loads) / speed + (_START_SECONDS if processes > 1 else 0)

    most = min(threads, max(1, available_bytes() // _PROCESS_BYTES))
    return min(range(1, most + 1), key=duration)
