"""gadmore-plus and its peers, with default settings, each timed on a graph that is in memory."""

import math
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from benchmarks.measure import best_seconds
from benchmarks.speed._bench import SCORED_COLUMNS, Bench, Scored
from benchmarks.speed._files import symmetric_adjacency
from benchmarks.speed._processes import Cost, CutOffError, cut_off_after, isolated, peak_gib
from benchmarks.speed._report import reporting_failure, rounded
from benchmarks.tables import by_node, percent, print_row
from data_contracts.graph import Array, Graph
from gadmore_core.reading import read_graph

COMPARED_COLUMNS = (*SCORED_COLUMNS, "Time against gadmore-plus")

_SHORTEST_CUT_OFF = 15  # seconds
_ROOM_TO_SPARE = 1.5

Work = Callable[[], Array]  # gives the scores; converting the input for it is not timed


class Task(NamedTuple):
    title: str
    path: Path
    labels: Array
    repeats: int


def gadmore_plus(task: Task) -> Scored:
    return isolated(_timed, _gadmore_plus, task, 0)


def compare(bench: Bench, peer: str, task: Task, ours: Scored, goal: float | None = None) -> None:
    """Print a peer's row. It is cut off once it is clearly `goal` times slower than `ours`."""
    package, prepare = _PEERS[peer]
    if not find_spec(package):
        print_row(task.title, peer, "not installed; see benchmarks/peers.txt")
        return
    needed = _ROOM_TO_SPARE * (goal or 1) * ours.cost.seconds
    cut_off = 2 if bench.quick else max(_SHORTEST_CUT_OFF, math.ceil(needed))
    with reporting_failure(task.title, peer):
        try:
            scored = isolated(_timed, prepare, task, cut_off)
            seconds, cells, over = scored.cost.seconds, scored.cells, False
        except CutOffError:
            seconds, cells, over = cut_off, (f"over {cut_off} s", "", ""), True
        ratio = seconds / ours.cost.seconds
        print_row(task.title, peer, *cells, f"{'over ' * over}{rounded(ratio)}x")
        if goal:
            title = f"{task.title}: {peer}, in times of gadmore-plus"
            bench.goals.at_least(title, ratio, goal, cut_off=over)


def _timed(prepare: Callable[[Graph], Work], task: Task, cut_off: float) -> Scored:
    """A cut-off of 0 is none."""
    work, results = prepare(read_graph(task.path)), []

    def run() -> None:
        with cut_off_after(cut_off):
            results.append(work())

    cost = Cost(best_seconds(run, task.repeats), peak_gib())
    return Scored(cost, percent(results[0], task.labels)["auroc"])


def _gadmore_plus(graph: Graph) -> Work:
    from gadmore_core import Detector

    detector = Detector.pretrained()
    return lambda: by_node(detector.score(graph))


def _dominant(graph: Graph) -> Work:
    import torch
    from torch_geometric.data import Data

    torch.manual_seed(0)
    detector = import_module("pyod.models.pyg_dominant").DOMINANT()
    edges = np.stack(symmetric_adjacency(graph.edge_index, graph.num_nodes).nonzero())
    data = Data(x=torch.tensor(_dense_features(graph)), edge_index=torch.tensor(edges).long())
    return lambda: detector.fit(data).decision_scores_


def _oddball(graph: Graph) -> Work:
    detector = import_module("graphspot.detectors").OddBall()
    adjacency = symmetric_adjacency(graph.edge_index, graph.num_nodes)
    theirs = import_module("graphspot").Graph.from_scipy(adjacency)
    return lambda: detector.fit(theirs).decision_scores_


def _isolation_forest(graph: Graph) -> Work:
    from sklearn.ensemble import IsolationForest

    x = _dense_features(graph)
    return lambda: -IsolationForest(random_state=0).fit(x).score_samples(x)


def _dense_features(graph: Graph) -> Array:
    return graph.x.toarray() if isinstance(graph.x, sparse.csr_array) else graph.x


_PEERS = {
    "DOMINANT": ("pyod", _dominant),
    "OddBall": ("graphspot", _oddball),
    "IsolationForest": ("sklearn", _isolation_forest),
}
