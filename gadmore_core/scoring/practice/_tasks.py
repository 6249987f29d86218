"""Practice problems: a normal graph, real or generated, with anomalies planted in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph, LabelledGraph, Matrix
from data_contracts.records import DAY, Column, Records
from gadmore_core.features import is_bag_of_words
from gadmore_core.scoring.practice._anomalies import ANOMALY_KINDS, plant
from gadmore_core.scoring.practice._sampling import log_uniform
from gadmore_core.scoring.practice._worlds import random_world
from gadmore_core.scoring.practice.events import random_event_task

_FROM_EVENTS, _FROM_SOURCES = 0.5, 0.25  # of all tasks, and of the others
_AS_TABLES = 0.12  # of those others
_MIN_SOURCE_NODES = 300  # a smaller graph has no room for a few per cent of anomalies


class Source(NamedTuple):
    """A real graph from which practice tasks are cut."""

    x: Matrix
    adjacency: sparse.csr_array  # symmetric, 0/1 and without loops


def random_task(
    sources: Sequence[Source], rng: np.random.Generator
) -> tuple[LabelledGraph, list[str]]:
    """A task, and the one to three kinds of anomaly in it."""
    if rng.random() < _FROM_EVENTS:
        return random_event_task(rng)
    num_nodes = round(log_uniform(rng, 800, 4000))
    usable = [source for source in sources if source.x.shape[0] >= _MIN_SOURCE_NODES]
    if usable and rng.random() < _FROM_SOURCES:
        normal = _region(usable[rng.integers(len(usable))], num_nodes, rng)
    else:
        normal = random_world(num_nodes, rng)

    if normal.num_features == 0:
        odds = [kind.odds_without_features for kind in ANOMALY_KINDS.values()]
    elif is_bag_of_words(normal.x):
        odds = [kind.odds_in_words for kind in ANOMALY_KINDS.values()]
    else:
        odds = [kind.odds_in_tables for kind in ANOMALY_KINDS.values()]
    count, chances = rng.integers(1, 4), np.array(odds) / sum(odds)
    kinds = rng.choice(list(ANOMALY_KINDS), count, replace=False, p=chances).tolist()
    task = plant(normal, kinds, log_uniform(rng, 0.015, 0.08), rng)
    return _as_table(task, rng) if rng.random() < _AS_TABLES else task, kinds


def _as_table(task: LabelledGraph, rng: np.random.Generator) -> LabelledGraph:
    """The same links as rows of an export, whose directions, times and amounts tell nothing."""
    ends, count = task.graph.edge_index, task.graph.num_edges
    ends = np.where(rng.random(count) < 0.5, ends, ends[::-1])
    time = Column("time", "date", rng.uniform(0, 200 * DAY, count).round())
    amount = Column("amount", "number", rng.lognormal(3, 1, count).round(2))
    records = Records(
        ends=ends,
        time=time if rng.random() < 0.3 else None,
        amount=amount if rng.random() < 0.3 else None,
        directed=True,
    )
    return LabelledGraph(Graph(x=task.graph.x, edge_index=ends, records=records), task.labels)


def _region(source: Source, num_nodes: int, rng: np.random.Generator) -> Graph:
    """The nodes where smoothed noise is highest, which keeps neighbourhoods mostly whole."""
    x, adjacency = source
    degree, height = np.diff(adjacency.indptr) + 1.0, rng.standard_normal(x.shape[0])
    for _ in range(4):
        height = (adjacency @ height + height) / degree
    nodes = np.argsort(-height * degree**0.25)[:num_nodes]
    ascending = np.sort(nodes)
    edges = sparse.triu(adjacency[ascending][:, ascending]).coords
    return Graph(x=x[nodes], edge_index=nodes.argsort()[np.stack(edges)])


def subgraph(graph: Graph, nodes: Array) -> Graph:
    """The graph of these `nodes` and the edges among them, numbered in the order given."""
    new_number = np.full(graph.num_nodes, -1)
    new_number[nodes] = np.arange(len(nodes))
    edges = new_number[graph.edge_index]
    return Graph(x=graph.x[nodes], edge_index=edges[:, (edges >= 0).all(axis=0)])
