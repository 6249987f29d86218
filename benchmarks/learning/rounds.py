"""The time of a round of learning and ranking, against that of the first scoring."""

from time import perf_counter

import numpy as np
import pandas as pd

from benchmarks.blind.third_bank import third_bank
from benchmarks.learning.labels import of_each_class
from benchmarks.learning.sets import Sets
from benchmarks.tables import print_header, print_row
from data_contracts.graph import Graph
from gadmore_core import Detector, read_graph
from gadmore_core.evaluation.cases import every_node_judged
from gadmore_core.learning import KnownNodes

_ROUNDS = 6


def report(sets: Sets) -> None:
    payments, accounts, truth = third_bank(0, num_accounts=50_000)
    bank = read_graph(payments, accounts)
    graphs = {name: (own.graph, own.cases) for name, own in sets.exports.items()}
    graphs["third-bank"] = bank, every_node_judged(bank.node_ids.isin(truth["node_id"]))
    _seconds(*next(iter(graphs.values())))  # It loads LightGBM and the compiled loops.
    print_header("Set", "Nodes", "Scoring", "First round", "Later rounds", "Against scoring")
    for name, (graph, cases) in graphs.items():
        scoring, first, *later = _seconds(graph, cases)
        times = (f"{own:.2f} s" for own in (scoring, first, np.median(later)))
        print_row(name, f"{graph.num_nodes:,}", *times, f"{np.median(later) / scoring:.2f}")


def _seconds(graph: Graph, cases: KnownNodes) -> list[float]:
    detector, moments = Detector.pretrained(), [perf_counter()]
    detector.score(graph)
    moments.append(perf_counter())
    for rng in map(np.random.default_rng, range(_ROUNDS)):
        known = cases.take(of_each_class(20, 80, cases.labels, rng))
        detector.adapt(graph, pd.Series(known.labels, graph.node_ids[known.nodes])).score(graph)
        moments.append(perf_counter())
    return np.diff(moments).tolist()
