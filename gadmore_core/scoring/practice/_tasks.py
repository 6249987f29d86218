"""Practice problems: a normal graph, real or generated, with anomalies planted in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph, LabelledGraph, Matrix
from gadmore_core.features import is_bag_of_words
from gadmore_core.scoring.practice._anomalies import ANOMALY_KINDS, plant
from gadmore_core.scoring.practice._sampling import log_uniform
from gadmore_core.scoring.practice._worlds import random_world

_FROM_SOURCES = 0.25
_MIN_SOURCE_NODES = 300  # a smaller graph has no room for a few per cent of anomalies


class Source(NamedTuple):
    """A real graph from which practice tasks are cut."""

    x: Matrix
    adjacency: sparse.csr_array  # symmetric, 0/1 and without loops


def random_task(
    sources: Sequence[Source], rng: np.random.Generator
) -> tuple[LabelledGraph, list[str]]:
    """A task, and the one to three kinds of anomaly in it."""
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
    return plant(normal, kinds, log_uniform(rng, 0.015, 0.08), rng), kinds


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
