"""The models that resemblance is made of. Each is fitted to a *view*: some of the features."""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.learning._examples import Rows
from gadmore_core.learning._held_out import share_below
from gadmore_core.learning._linear import linear_weights
from gadmore_core.learning._model import Model
from gadmore_core.learning._trees import add_trees, boosted_trees, forest, joined

_FOLDS = 4
_FOREST = {"num_leaves": 16, "min_data_in_leaf": 0, "min_sum_hessian_in_leaf": 1.5, "max_bin": 31}
_TREES, _SEEN = 40, 0.75  # Each tree sees this share of the rows.
_LEAST_FEATURE_SHARE = 0.12


class Voter(NamedTuple):
    """A model of all the features, and how it ranked each row without having seen it."""

    model: Model
    above: Array  # the share of the crowd that outranked the row


def linear_voter(rows: Rows, view: Array, emphasis: Array, crowd: Array) -> Voter:
    """`crowd` is `[nodes, features]` for some unreviewed nodes."""
    weights, above = np.zeros(len(emphasis), np.float32), np.full(len(rows.labels), 0.5)
    rows, emphasis, crowd = rows.of(view), emphasis[view], crowd[:, view].astype(np.float32)
    folds = min(_FOLDS, rows.labels.sum())
    fold = _dealt(rows.labels, folds)
    for seen in fold != np.arange(folds if folds > 1 else 0)[:, None]:
        own = linear_weights(rows.take(seen), emphasis)
        above[~seen] = share_below(-(crowd @ own), -(rows.values[~seen] @ own))
    weights[view] = linear_weights(rows, emphasis)
    return Voter(Model(weights, joined([])), above)


def forest_voter(rows: Rows, view: Array, crowd: Array, *, is_thorough: bool) -> Voter:
    """A thorough forest searches for each threshold, and finds narrow bands but also accidents."""
    rng, count = np.random.default_rng(0), len(rows.labels)
    is_seen = rng.random((_TREES, count)) < _SEEN
    is_seen[:, rows.labels] |= rows.labels.sum() == 1
    share = max(_LEAST_FEATURE_SHARE, len(view) ** -0.5)
    drawn = "feature_fraction_bynode" if is_thorough else "feature_fraction"
    settings = _FOREST | {"extra_trees": not is_thorough, drawn: share}
    trees = forest(rows.of(view), view, is_seen * rows.weights, settings)
    model = Model(np.zeros(rows.values.shape[1], np.float32), trees)
    table, values = rows.values.T.copy(), np.zeros((len(trees.values), count), np.float32)
    for tree, own in enumerate(values):
        one = slice(tree, tree + 1)
        add_trees(table, trees.features[one], trees.steps[one], trees.values[one], own)
    is_unseen = ~is_seen[: len(values)]
    unseen = (values * is_unseen).sum(axis=0) * len(values) / np.maximum(is_unseen.sum(axis=0), 1)
    return Voter(model, share_below(-model(crowd.T.copy()), -unseen))


def boosted(rows: Rows) -> Model:
    """More examples bear more and larger trees."""

    def between(*values: float) -> float:
        """From the values for few examples, for many and for very many."""
        return float(np.interp(np.log(rows.weights.sum()), np.log([150, 8000, 40_000]), values))

    settings = {
        "feature_fraction": between(0.12, 0.25, 0.35),
        "min_data_in_leaf": round(between(3, 8, 16)),
        "max_bin": round(between(15, 31, 127)),
        "num_leaves": round(between(5, 16, 48)),
        "learning_rate": 0.06,
        "lambda_l2": 3,
    }
    count, view = round(np.exp(between(*np.log([100, 500, 500])))), np.arange(rows.values.shape[1])
    return Model(np.zeros(len(view), np.float32), boosted_trees(rows, view, count, settings))


def _dealt(labels: Array, folds: int) -> Array:
    """A fold for each row, with each class dealt out evenly."""
    return np.where(labels, labels.cumsum(), (~labels).cumsum()) % folds
