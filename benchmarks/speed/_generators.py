"""Graphs with planted anomalies. They share no code with those that gadmore practises on.

Nodes of one community have alike features. One node in a hundred joins a clique of strangers, and
another has the features of a different community. Node numbers and the order of edges are shuffled,
so neither helps a processor's cache.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Matrix

_CLIQUE_SIZE = 10
_NUM_FEATURES = 64
_NUM_WORDS, _WORDS_PER_NODE = 50_000, 50
_DENSE_COMMUNITY_SIZE = 200
_BLOCK = 2**20  # draws at a time, which bounds the temporaries


class Planted(NamedTuple):
    edge_index: Array  # [2, num_edges], each pair once and no loops
    x: Matrix
    labels: Array  # [num_nodes], true for an anomaly


class _Shape(NamedTuple):
    num_communities: int
    edges_per_node: int
    skew: float  # 1 gives even degrees; s gives a power law with exponent 1 + s / (s - 1)
    share_inside: float  # of the edges, those within a community
    hub_edges: int


def power_law(num_nodes: int) -> Planted:
    """Ten edges a node, 64 features, and one hub that is linked to a tenth of the nodes."""
    return _planted(num_nodes, _power_law_shape(num_nodes), _measurements)


def sparse_columns(num_nodes: int) -> Planted:
    """The same edges, with counts of 50,000 words as features."""
    return _planted(num_nodes, _power_law_shape(num_nodes), _word_counts)


def dense_communities(num_nodes: int) -> Planted:
    """Fifty edges a node, in communities of 200 in which nearly half of the pairs are linked."""
    shape = _Shape(num_nodes // _DENSE_COMMUNITY_SIZE, 50, 1, 0.95, 0)
    return _planted(num_nodes, shape, _measurements)


def _power_law_shape(num_nodes: int) -> _Shape:
    return _Shape(round(num_nodes ** (1 / 3) / 2), 10, 2.5, 0.8, num_nodes // 10)


def _planted(
    num_nodes: int, shape: _Shape, features: Callable[[Array, np.random.Generator], Matrix]
) -> Planted:
    rng = np.random.default_rng(0)
    by_popularity = rng.permutation(num_nodes)
    community = np.empty(num_nodes, dtype=np.int64)
    community[by_popularity] = np.arange(num_nodes) % shape.num_communities

    hub, others = by_popularity[-1], by_popularity[:-1]
    num_cliques = num_nodes // (100 * _CLIQUE_SIZE)
    cliques, misfits = anomalies = rng.choice(others, (2, num_cliques, _CLIQUE_SIZE), replace=False)
    first, second = np.triu_indices(_CLIQUE_SIZE, 1)
    fixed = [
        _keys(cliques[:, first].ravel(), cliques[:, second].ravel()),
        _keys(hub, rng.choice(others, shape.hub_edges, replace=False)),
    ]
    edge_index = _edges(np.concatenate(fixed), by_popularity, shape, rng)

    community[misfits] += rng.integers(1, shape.num_communities, misfits.shape)
    x = features(community % shape.num_communities, rng)
    return Planted(edge_index, x, np.isin(np.arange(num_nodes), anomalies))


def _edges(keys: Array, by_popularity: Array, shape: _Shape, rng: np.random.Generator) -> Array:
    """Adds random pairs to `keys` until there are enough distinct ones."""
    while (missing := shape.edges_per_node * len(by_popularity) - len(keys)) > 0:
        counts = np.diff([*range(0, missing, _BLOCK), missing])
        drawn = (_random_pairs(count, len(by_popularity), shape, rng) for count in counts)
        keys = np.concatenate([keys, *(_keys(*by_popularity[ranks]) for ranks in drawn)])
        keys.sort()
        keys = keys[np.append(True, keys[1:] != keys[:-1])]
    rng.shuffle(keys)
    ends = keys.view(np.int32).reshape(-1, 2).T
    return np.where(rng.random(len(keys)) < 0.5, ends, ends[::-1]).astype(np.int64, order="C")


def _random_pairs(count: int, num_nodes: int, shape: _Shape, rng: np.random.Generator) -> Array:
    """`[2, count]` ranks by popularity. A rank's community is its remainder."""
    size = shape.num_communities
    ranks = (num_nodes // size * size * rng.random((2, count)) ** shape.skew).astype(np.int64)
    inside = rng.random(count) < shape.share_inside
    ranks[1] += inside * (ranks[0] % size - ranks[1] % size)
    return ranks


def _keys(first: Array, second: Array) -> Array:
    """One number for each pair, whichever way round it is. Loops are dropped."""
    return (np.minimum(first, second) << 32 | np.maximum(first, second))[first != second]


def _measurements(community: Array, rng: np.random.Generator) -> Array:
    centres = rng.standard_normal((community.max() + 1, _NUM_FEATURES), dtype=np.float32)
    x = rng.standard_normal((len(community), _NUM_FEATURES), dtype=np.float32)
    for start in range(0, len(x), _BLOCK):
        x[start : start + _BLOCK] += centres[community[start : start + _BLOCK]]
    return x


def _word_counts(community: Array, rng: np.random.Generator) -> sparse.csr_array:
    """Word frequencies follow a power law. Half of a node's words are in its community's order."""
    rows = np.repeat(np.arange(len(community)), _WORDS_PER_NODE)
    ranks = (_NUM_WORDS * rng.random(len(rows)) ** 4).astype(np.int64)
    shifts = rng.integers(_NUM_WORDS, size=community.max() + 1)
    words = (ranks + shifts[community[rows]] * (rng.random(len(rows)) < 0.5)) % _NUM_WORDS
    counts = np.ones(len(rows), dtype=np.float32)
    return sparse.csr_array((counts, (rows, words)), (len(community), _NUM_WORDS))
