"""Random draws that the generators share."""

import numpy as np

from data_contracts.graph import Array


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    """A number between `low` and `high`, with every order of magnitude equally likely."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def draw_within(group: Array, weight: Array, wanted: Array, rng: np.random.Generator) -> Array:
    """For each entry of `wanted`, one member of that group, drawn in proportion to `weight`."""
    by_group = np.argsort(group, kind="stable")
    cumulative = np.append(0, weight[by_group].cumsum())
    borders = cumulative[np.append(0, np.bincount(group).cumsum())]
    points = rng.uniform(borders[wanted], borders[wanted + 1])
    return by_group[np.searchsorted(cumulative[1:-1], points, side="right")]
