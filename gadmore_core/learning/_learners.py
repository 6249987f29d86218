"""Two learners for very few examples. Each also predicts its examples without having seen them."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.tree import DecisionTreeRegressor

from data_contracts.graph import Array
from gadmore_core.numerics.parallel import over_blocks

_TREES = 200
_KERNEL_NOISE = 0.5
_MIN_BLOCK_ROWS = 4096


class Examples(NamedTuple):
    """The nodes to learn from, each with its target and with how far it is trusted."""

    nodes: Array
    targets: Array
    weights: Array  # 1 for an example that is fully trusted


class Prediction(NamedTuple):
    """A learner's score for every node, and for each example as if it had not been seen."""

    scores: Array  # [num_nodes]
    held_out: Array  # [examples]


def forest(view: Array, examples: Examples) -> Prediction:
    """Fit a random forest to `examples` in `view`, which is `[num_nodes, columns]`."""
    # Rows are drawn by weight, and only about as many as the weights are worth.
    draws = int(np.clip(1.5 * examples.weights.sum(), 20, 10 * len(examples.nodes)))
    rng, rows = np.random.default_rng(0), view[examples.nodes]
    chances = examples.weights / examples.weights.sum()
    trees = []
    held_out, times_held_out = np.zeros((2, len(rows)))
    for seed in range(_TREES):
        counts = rng.multinomial(draws, chances)
        tree = DecisionTreeRegressor(max_features="sqrt", min_samples_leaf=2, random_state=seed)
        trees.append(tree.fit(rows, examples.targets, counts).tree_)
        held_out += trees[-1].predict(rows).ravel() * (counts == 0)
        times_held_out += counts == 0

    def mean_prediction(nodes: slice) -> Array:  # every tree reads a block while it is in the cache
        return np.ravel(sum(tree.predict(view[nodes]) for tree in trees)) / _TREES

    scores = over_blocks(mean_prediction, len(view), view.shape[1], _MIN_BLOCK_ROWS)
    return Prediction(np.concatenate(scores), held_out / np.maximum(times_held_out, 1))


def kernel_regression(view: Array, examples: Examples) -> Prediction:
    """The posterior mean of a Gaussian process with an exponential kernel."""
    rows = view[examples.nodes]
    between = euclidean_distances(rows).astype(np.float64)
    length = np.sqrt(np.square(between).mean()) + 1e-9
    inverse = np.linalg.inv(np.exp(-between / length) + np.diag(_KERNEL_NOISE / examples.weights))
    dual = inverse @ examples.targets

    def posterior(nodes: slice) -> Array:
        return np.exp(-euclidean_distances(view[nodes], rows) / length) @ dual

    scores = over_blocks(posterior, len(view), len(rows), _MIN_BLOCK_ROWS)
    return Prediction(np.concatenate(scores), examples.targets - dual / inverse.diagonal())
