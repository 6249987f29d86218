"""Kinds of planted anomaly. Each edits a draft of the graph around the nodes that it is given."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from data_contracts.graph import Array, Graph, LabelledGraph
from gadmore_core.scoring.practice._draft import Draft
from gadmore_core.scoring.practice._sampling import log_uniform


def _rings(draft: Draft, nodes: Array) -> None:
    density = min(1, draft.rng.uniform(0.4, 1.4))
    for ring in draft.groups(nodes, 6, 30):
        first, second = np.triu_indices(len(ring), k=1)
        draft.link(ring[first], ring[second], density)


def _camouflaged_rings(draft: Draft, nodes: Array) -> None:
    """Rings whose members also link to popular nodes, as ordinary nodes do."""
    _rings(draft, nodes)
    cover = nodes.repeat(draft.rng.integers(2, 15))
    weight = draft.degree + 1
    draft.link(cover, draft.rng.choice(draft.num_nodes, len(cover), p=weight / weight.sum()))


def _bipartite_blocks(draft: Draft, nodes: Array) -> None:
    density = min(1, draft.rng.uniform(0.5, 1.3))
    for block in draft.groups(nodes, 10, 40):
        left, right = np.split(block, [round(len(block) * draft.rng.uniform(0.3, 0.5))])
        draft.link(left.repeat(len(right)), np.tile(right, len(left)), density)


def _stars(draft: Draft, nodes: Array) -> None:
    """Nodes that reach out to very many strangers."""
    spokes = (draft.degree.mean() + 3) * log_uniform(draft.rng, 1.5, 6)
    draft.link_to_strangers(nodes, draft.rng.poisson(spokes, len(nodes)))


def _bridges(draft: Draft, nodes: Array) -> None:
    """Nodes whose neighbours are replaced by as many from all over the graph."""
    draft.unlink(nodes, min(1, draft.rng.uniform(0.6, 1.4)))
    draft.link_to_strangers(nodes, np.maximum(draft.degree[nodes], 3))


def _drifters(draft: Draft, nodes: Array) -> None:
    """Throw-away accounts: hardly any neighbours, and those by chance."""
    draft.unlink(nodes)
    draft.link_to_strangers(nodes, 1 + draft.rng.poisson(0.03 * draft.degree.mean(), len(nodes)))


def _lookalikes(draft: Draft, nodes: Array) -> None:
    """Accounts made from one template, which mostly link to each other."""
    rng = draft.rng
    draft.unlink(nodes, min(1, rng.uniform(0.5, 1.5)))
    for group in draft.groups(nodes, 8, 60):
        own = draft.rows(group)
        kept = rng.random(own.shape) < log_uniform(rng, 0.005, 0.1)
        draft.set_rows(group, np.where(kept, own, draft.rows(draft.strangers(1))))
        ends = group.repeat(rng.integers(2, 6))
        draft.link(ends, rng.choice(group, len(ends)))
    draft.link_to_strangers(nodes, rng.poisson(1, len(nodes)))


def _followers(draft: Draft, nodes: Array) -> None:
    """Accounts that link to the same few strangers, and to little else."""
    draft.unlink(nodes, min(1, draft.rng.uniform(0.5, 1.5)))
    for group in draft.groups(nodes, 8, 80):
        targets = draft.strangers(round(log_uniform(draft.rng, 2, 20)))
        draft.link(group.repeat(len(targets)), np.tile(targets, len(group)), 0.8)


def _swapped_attributes(draft: Draft, nodes: Array) -> None:
    """Each node takes the features of the most distant of up to 50 strangers."""
    candidates = 50 if draft.rng.random() < 0.6 else round(log_uniform(draft.rng, 1, 50))
    for node, own in zip(nodes[:, None], draft.rows(nodes), strict=True):
        rows = draft.rows(draft.strangers(candidates))
        draft.set_rows(node, rows[None, np.square(rows - own).sum(axis=1).argmax()])


def _shifted_attributes(draft: Draft, nodes: Array) -> None:
    """Some columns move into a tail of their distribution, the same way for all of the nodes."""
    rng, rows = draft.rng, draft.rows(nodes)
    reference = np.sort(draft.rows(draft.strangers(400)), axis=0)
    share = log_uniform(rng, 0.1, 0.9)
    columns = np.flatnonzero(rng.random(rows.shape[1]) < share)
    depth = rng.exponential(log_uniform(rng, 0.01, 0.15), (len(nodes), len(columns)))
    quantile = np.where(rng.random(len(columns)) < 0.6, 1 - depth, depth).clip(0, 0.999)
    rows[:, columns] = reference[(quantile * len(reference)).astype(int), columns]
    draft.set_rows(nodes, rows)


def _fringe_attributes(draft: Draft, nodes: Array) -> None:
    """One kind of behaviour from the edge of the normal range, a little exaggerated.

    Real fraud in tables tends to look like this: no single value is extreme.
    """
    rng, sample = draft.rng, draft.rows(draft.strangers(400))
    quantile = (stats.rankdata(sample, axis=0) - 0.5) / len(sample) - 0.5
    # The farthest of a few rows gives a direction along which the columns really vary together.
    few = quantile[: rng.integers(3, 40)]
    position = quantile @ few[np.square(few).sum(axis=1).argmax()]
    fringe = position.argsort()[-round(len(sample) * log_uniform(rng, 0.02, 0.12)) :]
    moved = 0.5 + quantile[rng.choice(fringe, len(nodes))] * rng.uniform(1, 1.25)
    index = (moved.clip(0.01, 0.99) * len(sample)).astype(int)
    draft.set_rows(nodes, np.take_along_axis(np.sort(sample, axis=0), index, axis=0))
    if rng.random() < 0.5:  # young accounts, which have not had time to become embedded
        draft.thin(nodes, rng.uniform(0.5, 0.95))


def _inflated_attributes(draft: Draft, nodes: Array) -> None:
    rng, rows = draft.rng, draft.rows(nodes)
    inflated = rng.random(rows.shape) < log_uniform(rng, 0.15, 1)
    draft.set_rows(nodes, np.where(inflated, rows * log_uniform(rng, 3, 30), rows))


def _scrambled_attributes(draft: Draft, nodes: Array) -> None:
    """Every value is ordinary, but each comes from a different node."""
    donors = draft.rows(draft.strangers(100))
    choice = draft.rng.integers(len(donors), size=(len(nodes), donors.shape[1]))
    draft.set_rows(nodes, np.take_along_axis(donors, choice, axis=0))


class AnomalyKind(NamedTuple):
    edit: Callable[[Draft, Array], None]
    # How often practice tasks hold it: our prior about what turns up in each sort of graph.
    odds_in_words: float
    odds_in_tables: float
    odds_without_features: float = 0


ANOMALY_KINDS = {
    "rings": AnomalyKind(_rings, 6, 3, 3),
    "camouflaged_rings": AnomalyKind(_camouflaged_rings, 1, 0.5, 1),
    "bipartite_blocks": AnomalyKind(_bipartite_blocks, 1.5, 1, 1),
    "stars": AnomalyKind(_stars, 0.5, 0.5, 1),
    "bridges": AnomalyKind(_bridges, 1, 1, 1),
    "drifters": AnomalyKind(_drifters, 1.5, 1.5, 1),
    "lookalikes": AnomalyKind(_lookalikes, 0.1, 0.35),
    "followers": AnomalyKind(_followers, 0.1, 0.1, 3),
    "swapped_attributes": AnomalyKind(_swapped_attributes, 10, 2),
    "shifted_attributes": AnomalyKind(_shifted_attributes, 0.5, 2),
    "fringe_attributes": AnomalyKind(_fringe_attributes, 0, 12),
    "inflated_attributes": AnomalyKind(_inflated_attributes, 0.3, 1),
    "scrambled_attributes": AnomalyKind(_scrambled_attributes, 0.5, 0.5),
}


def plant(
    graph: Graph, kinds: Sequence[str], share: float, rng: np.random.Generator
) -> LabelledGraph:
    """Make `share` of the nodes anomalous, split evenly among `kinds`, with random strengths."""
    chosen = rng.choice(graph.num_nodes, round(share * graph.num_nodes), replace=False)
    draft = Draft(graph, rng)
    for kind, nodes in zip(kinds, np.array_split(chosen, len(kinds)), strict=True):
        ANOMALY_KINDS[kind].edit(draft, nodes)
    return LabelledGraph(draft.finish(), np.isin(np.arange(graph.num_nodes), chosen))
