"""The paper's model against its plain transcription, and against the matrix-product floor.

gadmore's times are the best of three, or of seven for scoring.
The baseline runs once, since it is slow and needs 10 GiB.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from benchmarks.graphs import SOURCES, TARGETS, paper_options, read
from benchmarks.measure import best_seconds
from benchmarks.plain import alignment as plain_alignment
from benchmarks.plain import model as plain_model
from benchmarks.plain import training as plain_training
from benchmarks.speed._bench import Bench
from benchmarks.speed._processes import isolated
from benchmarks.speed._report import reporting_failure, rounded, seconds_cell
from benchmarks.speed.machine import product_rate
from benchmarks.tables import percent, print_header, print_row
from gadmore_core.paper.alignment import AlignedGraph, AlignmentSettings, align
from gadmore_core.paper.model import ModelSettings, Network
from gadmore_core.paper.training import Batch, Trainer, TrainingSettings

_REPEATS, _TURNS = 3, 7
_CACHE_SIZED_ROWS = 16  # the fastest size tried, from 2 to 1,024
_EPOCH = 30  # past the cold start, so that a step routes by distance and updates the banks
_FLOP_PER_NODE = 15.5e6  # the backbone on three hops, two experts, and distances to 160 memories


class _Scoring(NamedTuple):
    nodes_per_second: float
    floors: dict[str, float]  # nodes per second, by precision
    auroc_shift: float  # the largest on any target, from the plain model's in float32


def report(bench: Bench) -> None:
    source, targets = ("facebook", TARGETS[-1:]) if bench.quick else ("flickr", TARGETS)
    print_header("Work", "gadmore", "Plain", "Plain, cache-sized blocks")
    with reporting_failure("Align"):
        isolated(_time_alignment, targets if bench.quick else SOURCES + TARGETS)
    network = bench.scratch / "network.pt"
    isolated(_save_network_with_full_banks, source, network)
    scoring = isolated(_time_scoring, network, targets)
    with reporting_failure("Training steps"):
        isolated(_time_steps, network, source)

    print_header("Floor", "Nodes/s at the floor", "Nodes/s scored", "Share of the floor")
    speed = scoring.nodes_per_second
    for precision, floor in scoring.floors.items():
        print_row(precision, f"{floor:,.0f}", f"{speed:,.0f}", f"{speed / floor:.0%}")
    share = 100 * speed / scoring.floors["float32"]
    bench.goals.at_least("Scoring by the paper's model, % of the float32 floor", share, 70)
    bench.goals.at_most("Its largest AUROC shift from plain float32", scoring.auroc_shift, 0.1)


def _time_alignment(names: Sequence[str]) -> None:
    graphs = {name: read(name).graph for name in names}

    def align_all(function: Callable[..., AlignedGraph]) -> None:
        for name, graph in graphs.items():
            function(graph, AlignmentSettings(), paper_options(name))

    fast = best_seconds(partial(align_all, align), _REPEATS)
    plain = best_seconds(partial(align_all, plain_alignment.align), repeats=1)
    _print_times(f"Align {len(names)} graphs", fast, [plain])


def _save_network_with_full_banks(source: str, path: Path) -> None:
    network, graph = _new_network(), _batch(source)
    trainer = _trainer(network)
    while not network.router.filled.all():
        trainer.step(graph, _EPOCH)
    torch.save(network.state_dict(), path)


def _time_scoring(path: Path, names: Sequence[str]) -> _Scoring:
    network, targets = _load_network(path), [_batch(name).hops for name in names]
    num_nodes = sum(map(len, targets))
    fast_scores: dict[str, torch.Tensor] = {}
    plain_scores: dict[str, torch.Tensor] = {}

    def score() -> None:
        fast_scores.update(zip(names, map(network.score, targets), strict=True))

    def score_plainly(block_rows: int) -> None:
        for name, hops in zip(names, targets, strict=True):
            plain_scores[name] = plain_model.score(network, hops, block_rows)

    def auroc_shift(name: str) -> float:
        labels = read(name).labels
        fast, plain = (percent(s[name].numpy(), labels) for s in (fast_scores, plain_scores))
        return abs(fast["auroc"] - plain["auroc"])

    # In turns, so that both meet the same noise.
    turns = [(best_seconds(score, 1), product_rate(torch.float32)) for _ in range(_TURNS)]
    fast = min(seconds for seconds, _ in turns)
    rates = {"float32": max(rate for _, rate in turns), "bfloat16": product_rate(torch.bfloat16)}
    floors = {name: rate / _FLOP_PER_NODE for name, rate in rates.items()}
    title = f"Score {len(names)} targets ({num_nodes:,} nodes)"
    _print_times(title, fast, _plain_seconds(score_plainly))
    return _Scoring(num_nodes / fast, floors, max(map(auroc_shift, names)))


def _time_steps(path: Path, source: str) -> None:
    graph = _batch(source)
    whole, default, plain = (
        _trainer(_load_network(path), whole_graphs=choice) for choice in (True, False, True)
    )

    def plain_seconds(batch: Batch) -> list[float]:
        adjacency = plain_training.dense_adjacency(batch)
        return _plain_seconds(partial(plain_training.step, plain, batch.hops, adjacency, _EPOCH))

    whole_seconds = best_seconds(lambda: whole.step(graph, _EPOCH), _REPEATS)
    default_seconds = best_seconds(lambda: default.step(graph, _EPOCH), _REPEATS)
    on_all = plain_seconds(graph)
    _print_times(f"Training step on all of {source}", whole_seconds, on_all)
    _print_times(f"Default step, against plain on all of {source}", default_seconds, on_all)
    on_sample = plain_seconds(graph.sample(default.settings.rows_per_step, default.rng))
    _print_times("Default step, against plain on as many rows", default_seconds, on_sample)


def _batch(name: str) -> Batch:
    aligned = align(read(name).graph, AlignmentSettings(), paper_options(name))
    return Batch.whole(aligned, torch.device("cpu"))


def _new_network() -> Network:
    return Network(AlignmentSettings(), ModelSettings(), torch.Generator().manual_seed(0))


def _load_network(path: Path) -> Network:
    network = _new_network()
    network.load_state_dict(torch.load(path))
    return network


def _trainer(network: Network, **changes: Any) -> Trainer:
    return Trainer(network, TrainingSettings(**changes), torch.Generator().manual_seed(0))


def _plain_seconds(work: Callable[[int], object]) -> list[float]:
    """As written, and with its broadcast cut into blocks that fit a CPU's cache."""
    sizes = (plain_model.BLOCK_ROWS, _CACHE_SIZED_ROWS)
    return [best_seconds(partial(work, size), repeats=1) for size in sizes]


def _print_times(title: str, fast: float, baselines: list[float]) -> None:
    cells = (f"{seconds_cell(seconds)}, {rounded(seconds / fast)}x" for seconds in baselines)
    print_row(title, seconds_cell(fast), *cells)
