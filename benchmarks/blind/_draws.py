"""Random draws that all generators need. Times are days since the start of the period."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

HOUR = 1 / 24
MINUTE = HOUR / 60


def opaque_ids(rng: Generator, prefix: str, count: int) -> Array:
    """Draw distinct ids whose digits say nothing about the order of creation."""
    numbers = 10_000_000 + rng.choice(90_000_000, count, replace=False)
    return np.array([f"{prefix}{number}" for number in numbers], dtype=object)


def weighted(rng: Generator, options: ArrayLike, weights: ArrayLike, size: Any) -> Array:
    """Draw options with replacement, in proportion to their weights."""
    mass = np.asarray(weights, dtype=float)
    return rng.choice(np.asarray(options), size, p=mass / mass.sum())


def popular(rng: Generator, options: Array, size: Any, skew: float = 1.0) -> Array:
    """Draw options by Zipf's law, so that the first few take most of the custom."""
    return weighted(rng, options, np.arange(1, len(options) + 1) ** -skew, size)


def around(rng: Generator, median: ArrayLike, spread: float, size: Any = None) -> Array:
    """Draw log-normal values with the given median."""
    return np.asarray(rng.lognormal(np.log(np.asarray(median)), spread, size))


def share(rng: Generator, options: Array, fraction: float) -> Array:
    """Keep each option with the given probability."""
    return options[rng.random(len(options)) < fraction]


def rounded(amount: ArrayLike, step: ArrayLike) -> Array:
    """Round to a positive multiple of `step`, as people do when they type an amount."""
    unit = np.asarray(step)
    return np.maximum(np.round(np.asarray(amount) / unit), 1) * unit


def timestamps(start: str, days: Array) -> pd.DatetimeIndex:
    """Convert days since `start` to timestamps in whole seconds."""
    return pd.Timestamp(start) + pd.to_timedelta(np.floor(days * 86_400), unit="s")
