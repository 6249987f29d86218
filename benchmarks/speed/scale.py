"""`gadmore score` from file to file, on power-law graphs of growing size."""

from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from benchmarks.measure import best_seconds
from benchmarks.speed._bench import SCORED_COLUMNS, Bench
from benchmarks.speed._files import GraphFiles, symmetric_adjacency
from benchmarks.speed._processes import (
    Cost,
    MeasurementError,
    command_cost,
    isolated,
    script,
)
from benchmarks.speed._report import reporting_failure, rounded
from benchmarks.tables import print_header, print_row

_MILLION, _TEN_MILLION = 10**6, 10**7
_TOO_MANY_NODES = 10**9


def report(bench: Bench) -> None:
    print_header("Nodes", "Edges", *SCORED_COLUMNS, "SciPy product, float32", "Time in products")
    costs: dict[int, Cost] = {}
    for size in (10**3, 10**4, 10**5, _MILLION, *[_TEN_MILLION] * bench.ten_million):
        with reporting_failure(f"{bench.size(size):,}"):
            costs[size] = _measure(bench, size)
    if _TEN_MILLION in costs and _MILLION in costs:
        growth = costs[_TEN_MILLION].seconds / costs[_MILLION].seconds
        print(f"\nTen times the size took {rounded(growth)} times as long.")
        bench.goals.at_most("Ten million nodes, in times of a million", growth, 13)
        bench.goals.at_most("Ten million nodes, peak GiB", costs[_TEN_MILLION].peak_gib, 20)
    _plot({bench.size(size): cost for size, cost in costs.items()}, bench.output / "scaling.png")
    print(f"\nA file of {_TOO_MANY_NODES:,} nodes: {_refusal(bench.scratch / 'too-large.npz')}")


def _measure(bench: Bench, size: int) -> Cost:
    files = bench.graph(size)
    scored = bench.score(files)
    product = isolated(_product_seconds, files, np.float32, 3 if size <= _MILLION else 1)
    products = scored.cost.seconds / product
    counts = (f"{files.num_nodes:,}", f"{files.num_edges:,}")
    print_row(*counts, *scored.cells, f"{rounded(1000 * product)} ms", rounded(products))
    if size == _MILLION:
        bench.goals.at_most("A million nodes, in SciPy products (float32)", products, 40)
        in_float64 = scored.cost.seconds / isolated(_product_seconds, files, np.float64, 3)
        bench.goals.at_most("A million nodes, in SciPy products (float64)", in_float64, 40)
        bench.goals.at_most("A million nodes, peak GiB", scored.cost.peak_gib, 4)
    return scored.cost


def _product_seconds(files: GraphFiles, dtype: type, repeats: int) -> float:
    with np.load(files.graph) as stored:
        adjacency, x = symmetric_adjacency(stored["edge_index"], files.num_nodes), stored["x"]
    adjacency, x = (matrix.astype(dtype, copy=False) for matrix in (adjacency, x))
    return best_seconds(partial(adjacency.dot, x), repeats)


def _refusal(path: Path) -> str:
    np.savez(path, edge_index=[[0], [1]], num_nodes=_TOO_MANY_NODES)
    try:
        command_cost(script("gadmore"), "score", path)
    except MeasurementError as error:
        return str(error).replace(str(path), path.name)
    return "not refused"


def _plot(costs: dict[int, Cost], path: Path) -> None:
    figure = Figure((9, 3.4), layout="constrained")
    figure.suptitle("gadmore score, file to file: 10 edges a node and 64 features")
    by_quantity = zip(*costs.values(), strict=True)
    for panel, label, values in zip(
        figure.subplots(1, 2), ("seconds", "peak memory (GiB)"), by_quantity, strict=True
    ):
        panel.loglog(list(costs), values, marker="o", color="#2b6cb0")
        for point in zip(costs, values, strict=True):
            panel.annotate(rounded(point[1]), point, (0, 7), textcoords="offset points", ha="right")
        panel.set(xlabel="nodes", ylabel=label, ylim=(min(values) / 4, max(values) * 3))
        panel.margins(x=0.1)
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
        panel.yaxis.set_major_formatter("{x:g}")
        panel.yaxis.set_minor_formatter(NullFormatter())
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)
