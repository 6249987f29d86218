"""The distribution of the scores, as the shapes of an SVG plot."""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array

WIDTH, HEIGHT = 560, 190
_BINS = 48


class Bar(NamedTuple):
    x: float
    width: float
    height: float
    flagged_height: float
    title: str


class Histogram(NamedTuple):
    bars: list[Bar]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def histogram_of(scores: Array, flagged: Array) -> Histogram:
    """Counts are on a logarithmic axis, or the few high scores would not show."""
    low, high = scores.min(), max(scores.max(), scores.min() + 1e-3 * (1 + abs(scores.min())))
    counts, borders = np.histogram(scores, _BINS, (low, high))
    flagged_counts = np.histogram(scores[flagged], borders)[0]

    def x_of(score: float) -> float:
        return WIDTH * (score - low) / (high - low)

    def height_of(count: int) -> float:
        return HEIGHT * np.log(2 * count) / np.log(2.5 * counts.max()) if count else 0.0

    bars = [
        Bar(
            x_of(left),
            WIDTH / _BINS - 1,
            height_of(count),
            height_of(num_flagged),
            f"{left:.2f} to {right:.2f}: {count:,} nodes, {num_flagged:,} flagged",
        )
        for left, right, count, num_flagged in zip(
            borders, borders[1:], counts, flagged_counts, strict=False
        )
        if count
    ]
    power = 10 ** np.floor(np.log10((high - low) / 4))
    step = next(power * digit for digit in (1, 2, 5, 10) if (high - low) / (power * digit) <= 8)
    marks = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0
    decades = [10**exponent for exponent in range(len(str(counts.max())))]
    return Histogram(
        bars,
        [(x_of(mark), f"{mark:g}") for mark in marks],
        [(height_of(count), f"{count:,}") for count in decades],
    )
