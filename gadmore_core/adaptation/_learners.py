"""Two learners for very few examples. Each also predicts its examples without having seen them."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.tree import DecisionTreeRegressor

from data_contracts.graph import Array

_TREES = 200
_KERNEL_NOISE = 0.5
_BLOCK_ROWS = 8192


class Examples(NamedTuple):
    nodes: Array
    targets: Array
    weights: Array  # 1 for an example that is fully trusted


class Prediction(NamedTuple):
    scores: Array  # [num_nodes]
    held_out: Array  # [examples]


def forest(view: Array, examples: Examples) -> Prediction:
    # Rows are drawn by weight, and only about as many as the weights are worth.
    draws = int(np.clip(1.5 * examples.weights.sum(), 20, 10 * len(examples.nodes)))
    rng, rows = np.random.default_rng(0), view[examples.nodes]
    chances = examples.weights / examples.weights.sum()
    total = np.zeros(len(view))
    held_out, times_held_out = np.zeros((2, len(rows)))
    for seed in range(_TREES):
        counts = rng.multinomial(draws, chances)
        tree = DecisionTreeRegressor(max_features="sqrt", min_samples_leaf=2, random_state=seed)
        scores = tree.fit(rows, examples.targets, counts).predict(view, check_input=False)
        total += scores
        held_out += scores[examples.nodes] * (counts == 0)
        times_held_out += counts == 0
    return Prediction(total / _TREES, held_out / np.maximum(times_held_out, 1))


def kernel_regression(view: Array, examples: Examples) -> Prediction:
    """The posterior mean of a Gaussian process with an exponential kernel."""
    rows = view[examples.nodes]
    between = euclidean_distances(rows).astype(np.float64)
    length = np.sqrt(np.square(between).mean()) + 1e-9
    inverse = np.linalg.inv(np.exp(-between / length) + np.diag(_KERNEL_NOISE / examples.weights))
    dual = inverse @ examples.targets
    blocks = np.split(view, range(_BLOCK_ROWS, len(view), _BLOCK_ROWS))
    scores = [np.exp(-euclidean_distances(block, rows) / length) @ dual for block in blocks]
    return Prediction(np.concatenate(scores), examples.targets - dual / inverse.diagonal())
