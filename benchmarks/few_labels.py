"""The bundled detector given a few labels, against a random forest given the same ones.

    GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.few_labels [FIRST_DRAW]

The forest has 200 trees, and sees the features and their one- and two-hop neighbour means.
Figures are AUROC in percent, without the known nodes, averaged over ten draws.
"""

import sys
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from benchmarks.graphs import read
from benchmarks.tables import by_node, percent, print_table
from data_contracts.graph import Array, Graph
from gadmore_core import Detector
from gadmore_core.evidence import Edges
from gadmore_core.features import dense
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops

_GRAPHS = ("amazon", "yelpchi", "reddit", "tolokers")
_BUDGETS = ((20, 80), (5, 5), (10, 0), (0, 50))  # anomalous and normal labels
_DRAWS = 10


def main(first_draw: int = 0) -> None:
    detector, rows = Detector.pretrained(), []
    for name in _GRAPHS:
        labelled = read(name)
        graph, labels = labelled.graph, labelled.labels
        columns, zero_shot = _forest_columns(graph), by_node(detector.score(graph))
        seconds = []
        for anomalous, normal in _BUDGETS:
            for draw in range(first_draw, first_draw + _DRAWS):
                rng = np.random.default_rng(draw)
                known = np.concatenate(
                    [
                        rng.choice(np.flatnonzero(labels), anomalous, replace=False),
                        rng.choice(np.flatnonzero(~labels), normal, replace=False),
                    ]
                )
                start = perf_counter()
                adapted = detector.adapt(graph, pd.Series(labels[known], known)).score(graph)
                seconds.append(perf_counter() - start)
                scores = {"zero-shot": zero_shot, "adapted": by_node(adapted)}
                if anomalous and normal:
                    forest = RandomForestClassifier(200, random_state=draw)
                    forest.fit(columns[known], labels[known])
                    scores["random forest"] = forest.predict_proba(columns)[:, 1]
                for method, values in scores.items():
                    auroc = percent(np.delete(values, known), np.delete(labels, known))["auroc"]
                    rows.append((f"{anomalous} and {normal}, {method}", name, auroc))
        print(f"{name}: {np.median(seconds):.1f} s to adapt and score (median)", flush=True)
    print_table(rows, mean=True)


def _forest_columns(graph: Graph) -> Array:
    edges, x = Edges(without_loops(undirected_adjacency(graph))), dense(graph.x)
    near = edges.neighbour_mean(x)
    return np.hstack([x, near, edges.neighbour_mean(near)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
