"""Train and score with the paper's model on a CUDA GPU, beside that GPU's own limit.

    GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.gpu

Graphs are aligned on the CPU first, which is not timed.
"""

import copy
from collections.abc import Callable
from functools import partial
from statistics import fmean, median

import numpy as np
import torch

from benchmarks.graphs import SOURCES, TARGETS, paper_options, read
from benchmarks.measure import best_seconds
from benchmarks.tables import percent, print_header, print_row
from data_contracts.graph import Graph
from gadmore_core.methods.gadmore import GadMore
from gadmore_core.methods.interface import PreparedGraph
from gadmore_core.paper.options import PaperOptions

_SEEDS = 5
_NODES = 1_000_000
_FLOP_PER_NODE = 15.5e6  # the matrix products that scoring needs
_PRODUCT_SIZE = 8192


def main() -> None:
    if not torch.cuda.is_available():
        raise SystemExit("This benchmark needs a CUDA GPU, and torch finds none.")
    sources = [_prepared(name) for name in SOURCES]
    print_header("Work", "Cold", "Warm", "Peak GPU memory")
    methods = [GadMore() for _ in range(_SEEDS)]
    _time("Train for 40 epochs", [partial(_fit, methods, sources, seed) for seed in range(_SEEDS)])

    method, large = methods[0], _large_graph()
    method.network.cuda()
    seconds = _time(f"Score {_NODES:,} nodes", [partial(method.score, large)] * 4)
    rate = _product_rate()
    floor = _NODES * _FLOP_PER_NODE / rate
    print(
        f"\n{torch.cuda.get_device_name()}, torch {torch.__version__}, float32. Each reading runs "
        "from aligned arrays on the host to a result on the host. Cold is the first call in the "
        "process: for training it includes starting CUDA, but not importing torch. Warm is the "
        "median of the later calls. "
        "Memory is what torch reserved, without CUDA's own context.\n\n"
        f"This GPU multiplies float32 matrices at {rate / 1e12:.1f} TFLOP/s. So scoring needs at "
        f"least {floor:.2f} s, and reaches {floor / seconds:.0%} of that limit.",
        flush=True,
    )
    _print_accuracy(methods)

    again = GadMore()
    again.fit(sources, seed=0)
    same = all(np.array_equal(array, method.state()[name]) for name, array in again.state().items())
    print(f"\nSeed 0, trained again, gives {'the same' if same else 'different'} weights.")


def _prepared(name: str) -> PreparedGraph:
    return GadMore().prepare_matrices(read(name).graph, paper_options(name))


def _large_graph() -> PreparedGraph:
    rng = np.random.default_rng(0)
    x = rng.standard_normal((_NODES, 32), dtype=np.float32)
    graph = Graph(x=x, edge_index=rng.integers(_NODES, size=(2, 2 * _NODES)))
    return GadMore().prepare_matrices(graph, PaperOptions())


def _fit(methods: list[GadMore], sources: list[PreparedGraph], seed: int) -> None:
    methods[seed].fit(sources, seed)
    methods[seed].network.cpu()  # so that it adds nothing to later peaks


def _time(title: str, calls: list[Callable[[], object]]) -> float:
    """Print a row of the table, and return the warm reading."""
    cold, *later = (best_seconds(call, repeats=1) for call in calls)
    peak, warm = torch.cuda.max_memory_reserved() / 2**30, median(later)
    print_row(title, f"{cold:.2f} s", f"{warm:.2f} s", f"{peak:.2f} GiB")
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    return warm


def _product_rate() -> float:
    x, y = torch.randn(2, _PRODUCT_SIZE, _PRODUCT_SIZE, device="cuda")
    return 2 * _PRODUCT_SIZE**3 / best_seconds(lambda: x @ y.T, repeats=10)


def _print_accuracy(methods: list[GadMore]) -> None:
    on_cpu = copy.deepcopy(methods[0])
    on_cpu.network.cpu()
    for method in methods:
        method.network.cuda()
    print_header("AUROC, %", "Seed 0", "Its weights on the CPU", f"Mean of {_SEEDS} seeds")
    rows = []
    for name in TARGETS:
        graph, labels = _prepared(name), read(name).labels
        cpu, *by_seed = (percent(own.score(graph), labels)["auroc"] for own in [on_cpu, *methods])
        rows.append([by_seed[0], cpu, fmean(by_seed)])
    for name, row in zip([*TARGETS, "mean"], [*rows, np.mean(rows, axis=0)], strict=True):
        print_row(name, *(f"{value:.3f}" for value in row))


if __name__ == "__main__":
    main()
