"""Time the fast path against the plain baseline, at the paper's model size.

    GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.speed

It takes about ten minutes on two cores, and the baseline needs about 10 GiB.
"""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from benchmarks.graphs import SOURCES, TARGETS, paper_options, read
from benchmarks.measure import best_seconds, seconds_and_peak_gib
from benchmarks.plain import alignment as plain_alignment
from benchmarks.plain import model as plain_model
from benchmarks.plain import training as plain_training
from gadmore_core.alignment import AlignedGraph, AlignmentSettings, align
from gadmore_core.devices import default_device
from gadmore_core.methods.registry import create_method
from gadmore_core.model import ModelSettings, Network
from gadmore_core.training import Batch, Trainer, TrainingSettings

_REPEATS = 2
_CACHE_SIZED_ROWS = 16  # the fastest size tried, from 2 to 1,024
_EPOCH = 30  # past the cold start, so that a step routes by distance and updates the banks


def main() -> None:
    device = default_device()
    print(f"torch {torch.__version__} on {device}, {torch.get_num_threads()} threads", flush=True)
    _report_training("One seed, default settings", {})
    _report_training(
        "One epoch on whole graphs, banks in use",
        {"training.whole_graphs": True, "training.epochs": 1, "training.cold_start_epochs": 0},
    )
    print("\n| Work | Fast | Plain | Plain, cache-sized blocks |\n| --- | ---: | ---: | ---: |")
    aligned = _time_alignment()
    flickr = Batch.whole(aligned["flickr"], device)
    network = _network_with_full_banks(flickr)
    _time_scoring(network, [torch.from_numpy(aligned[name].hops).to(device) for name in TARGETS])
    _time_steps(network, flickr)


def _report_training(title: str, changes: dict[str, Any]) -> None:
    seconds, peak = seconds_and_peak_gib(partial(_train_on_sources, changes))
    print(f"{title}: {seconds:.0f} s and {peak:.2f} GiB from the four sources' files", flush=True)


def _train_on_sources(changes: dict[str, Any]) -> None:
    method = create_method("gadmore", changes)
    method.fit([method.prepare(read(name).graph, paper_options(name)) for name in SOURCES], seed=0)


def _time_alignment() -> dict[str, AlignedGraph]:
    graphs = {name: read(name).graph for name in SOURCES + TARGETS}

    def align_all(function: Callable[..., AlignedGraph]) -> dict[str, AlignedGraph]:
        settings = AlignmentSettings()
        return {name: function(graphs[name], settings, paper_options(name)) for name in graphs}

    plain = best_seconds(lambda: align_all(plain_alignment.align), _REPEATS)
    _print_row("Align nine graphs", _fast_seconds(lambda: align_all(align)), [plain])
    return align_all(align)


def _network_with_full_banks(graph: Batch) -> Network:
    network = Network(AlignmentSettings(), ModelSettings(), torch.Generator().manual_seed(0))
    trainer = _trainer(network.to(graph.hops.device))
    while not network.router.filled.all():
        trainer.step(graph, _EPOCH)
    return network


def _time_scoring(network: Network, targets: list[torch.Tensor]) -> None:
    def score_plainly(block_rows: int) -> list[torch.Tensor]:
        return [plain_model.score(network, hops, block_rows) for hops in targets]

    fast = _fast_seconds(lambda: [network.score(hops) for hops in targets])
    _print_row("Score five targets", fast, _plain_seconds(score_plainly))


def _time_steps(network: Network, graph: Batch) -> None:
    whole, default, plain = (
        _trainer(copy.deepcopy(network), whole_graphs=choice) for choice in (True, False, True)
    )

    def plain_seconds(batch: Batch) -> list[float]:
        adjacency = plain_training.dense_adjacency(batch)
        return _plain_seconds(partial(plain_training.step, plain, batch.hops, adjacency, _EPOCH))

    whole_seconds = _fast_seconds(lambda: whole.step(graph, _EPOCH))
    default_seconds = _fast_seconds(lambda: default.step(graph, _EPOCH))
    on_all = plain_seconds(graph)
    on_sample = plain_seconds(graph.sample(default.settings.rows_per_step, default.rng))
    _print_row("Step on all of Flickr", whole_seconds, on_all)
    _print_row("Default step, against plain on all of Flickr", default_seconds, on_all)
    _print_row("Default step, against plain on as many rows", default_seconds, on_sample)


def _trainer(network: Network, **changes: Any) -> Trainer:
    rng = torch.Generator(network.device).manual_seed(0)
    return Trainer(network, TrainingSettings(**changes), rng)


def _fast_seconds(work: Callable[[], object]) -> float:
    return best_seconds(work, _REPEATS)


def _plain_seconds(work: Callable[[int], object]) -> list[float]:
    """As written, and with its broadcast cut into blocks that fit a CPU's cache."""
    sizes = (plain_model.BLOCK_ROWS, _CACHE_SIZED_ROWS)
    return [best_seconds(partial(work, size), _REPEATS) for size in sizes]


def _print_row(title: str, fast: float, baselines: list[float]) -> None:
    cells = " | ".join(f"{seconds:.1f} s, {seconds / fast:.1f}x" for seconds in baselines)
    print(f"| {title} | {fast:.2f} s | {cells} |", flush=True)


if __name__ == "__main__":
    main()
