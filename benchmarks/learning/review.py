"""A hundred reviews, ten at a time, among nodes of which 3% are anomalous."""

from pathlib import Path

import numpy as np

from benchmarks.learning.peers import pine_forest
from benchmarks.learning.sets import Sets
from benchmarks.tables import print_table
from data_contracts.graph import Array
from flows.reports.plots import plot_grid
from gadmore_core.evaluation.reviewing import by_rank, found, learning_queue, review_pool

_DRAWS = 10
_LEAST_NORMAL = 500  # A hundred reviews would cover much of a smaller pool.
_COLUMNS = 4
_COLOURS = {"review_order": "#009e73", "PineForest": "#2b6cb0", "rank, without learning": "#5a6472"}


def report(sets: Sets, plot: Path) -> None:
    curves: dict[str, dict[str, Array]] = {}
    sizes = {}
    for name, labelled in sets.exports.items():
        if (~labelled.cases.labels).sum() >= _LEAST_NORMAL:
            study, by_draw = labelled.study, []
            for rng in map(np.random.default_rng, range(_DRAWS)):
                pool = review_pool(labelled.cases, rng)
                queues = (learning_queue(study), pine_forest(labelled, pool), by_rank(study))
                by_draw.append([found(queue, pool) for queue in queues])
            curves[name] = dict(zip(_COLOURS, np.mean(by_draw, axis=0), strict=True))
            sizes[name] = min(len(by_draw[0][0]), int(pool.labels.sum()))
    print("\nFound in 100 reviews, in percent of the most that could be")
    cells = ((title, name, 100 * own[title][-1]) for name, own in curves.items() for title in own)
    print_table(cells, mean=True)

    with plot_grid(plot, -(-len(curves) // _COLUMNS), _COLUMNS) as panels:
        for panel, (name, own) in zip(panels.flat, curves.items(), strict=False):
            for title, curve in own.items():
                panel.plot(sizes[name] * np.append(0, curve), color=_COLOURS[title], label=title)
            panel.set(title=name, xlabel="reviews", xlim=(0, 100), ylim=(0, 1.02 * sizes[name]))
        for panel in panels[:, 0]:
            panel.set_ylabel("anomalies found")
