"""LightGBM's trees as plain arrays, which can be stored and can score a table of bytes."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from data_contracts.graph import Array
from gadmore_core.learning._examples import Rows
from gadmore_core.numerics.compiled import compiled

_ROWS_PER_THREAD = 2000
_SETTINGS = {
    "extra_trees": True,  # Random thresholds generalise better from few examples.
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
    "enable_bundle": False,
    "force_col_wise": True,
    "deterministic": True,
    "verbosity": -1,
}


class Trees(NamedTuple):
    """A row starts at split 0 of each tree, and ends at a number that is no split.

    Each number is one byte, so a tree has at most 128 leaves.
    """

    features: Array  # [trees, splits], or -1 after a tree's last split
    steps: Array  # [trees, splits, 3], bytes: the threshold, and where to go up to and above it
    values: Array  # [trees, 256], what a row gets for the number at which it ends


def joined(parts: Sequence[Trees]) -> Trees:
    """All their trees. With no parts, there are none."""
    trees = _blank(
        sum(len(one.values) for one in parts), max((one.steps.shape[1] for one in parts), default=0)
    )
    first = 0
    for features, steps, values in parts:
        own, splits = slice(first, first := first + len(values)), slice(features.shape[1])
        trees.features[own, splits], trees.steps[own, splits], trees.values[own] = (
            features,
            steps,
            values,
        )
    return trees


def _blank(count: int, splits: int) -> Trees:
    return Trees(
        np.full((count, splits), -1, np.int32),
        np.zeros((count, splits, 3), np.uint8),
        np.zeros((count, 256), np.float32),
    )


def boosted_trees(
    rows: Rows, features: Array, count: int, settings: Mapping[str, Any], start: Array | None = None
) -> Trees:
    """Fit `count` trees with LightGBM's `settings`. `features` numbers the columns of `rows`.

    With `start`, the trees are corrections to those log odds.
    """
    if _is_constant(rows):
        return joined([])
    booster = _booster(rows, {"objective": "binary", **settings}, start)
    for _ in range(count):
        booster.update()
    return _as_arrays(booster, features)


def forest(rows: Rows, features: Array, bags: Array, settings: Mapping[str, Any]) -> Trees:
    """One regression tree for each of `bags`, which weighs the rows. Their values are averaged.

    LightGBM's own forests do not tell which rows a tree saw, and so give no out-of-bag figures.
    """
    if _is_constant(rows):
        return joined([])
    booster = _booster(rows, {"objective": "none", "learning_rate": 1 / len(bags), **settings})
    for bag in bags:
        # These gradients of a squared error ignore the trees so far, so each tree stands alone.
        booster.update(fobj=lambda *_, bag=bag: (-bag * rows.labels, bag))
    return _as_arrays(booster, features)


def _is_constant(rows: Rows) -> bool:
    """LightGBM refuses rows that are all the same."""
    return not (rows.values != rows.values[0]).any()


def _booster(rows: Rows, settings: Mapping[str, Any], start: Array | None = None) -> Any:
    import lightgbm  # It takes longer to import than a small graph takes to score.

    threads = min(torch.get_num_threads(), 1 + len(rows.values) // _ROWS_PER_THREAD)
    settings = _SETTINGS | {"num_threads": threads} | dict(settings)
    values = rows.values.astype(np.float32)
    data = lightgbm.Dataset(
        values, rows.labels, weight=rows.weights, init_score=start, params=settings
    )
    return lightgbm.Booster(settings, data)


def _as_arrays(booster: Any, features: Array) -> Trees:
    text = booster.model_to_string()

    def field(name: str) -> list[Array]:
        return [np.array(line.split(), float) for line in re.findall(f"\n{name}=(.*)", text)]

    fields = ("split_feature", "threshold", "left_child", "right_child", "leaf_value")
    found = list(zip(*map(field, fields), strict=True))
    trees = _blank(len(found), max((len(tree[0]) for tree in found), default=0))
    for tree, (feature, threshold, left, right, leaves) in enumerate(found):
        trees.features[tree, : len(feature)] = features[feature.astype(int)]
        # LightGBM numbers the leaves -1, -2 and so on, which as bytes are 255, 254 and so on.
        steps = np.column_stack([threshold.clip(0, 255), left % 256, right % 256])
        trees.steps[tree, : len(feature)] = steps
        trees.values[tree, -1 - np.arange(len(leaves)) if len(feature) else [0]] = leaves
    return trees


@compiled()
def add_trees(block: Array, features: Array, steps: Array, values: Array, total: Array) -> None:
    """Add the trees' values for a `block` that is `[features, nodes]` to `total`.

    Every split is applied to all the nodes, which the processor does 32 at a time. LightGBM would
    need the table as floats, and walks the trees with one node after another.
    """
    at = np.empty(len(total), np.uint8)
    for tree in range(len(features)):
        at[:] = 0
        for split in range(features.shape[1]):
            if features[tree, split] < 0:
                break
            row, here = block[features[tree, split]], np.uint8(split)
            threshold, low, high = steps[tree, split]
            for node in range(len(at)):
                onward = high if row[node] > threshold else low
                at[node] = onward if at[node] == here else at[node]
        leaves = values[tree]
        for node in range(len(at)):
            total[node] += leaves[at[node]]
