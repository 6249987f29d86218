"""The one rule for which nodes are flagged."""

import numpy as np

from data_contracts.graph import Array

_DEVIATIONS = 4.0


def flag_line(scores: Array) -> float:
    """A node is flagged above this: the median plus four mean absolute deviations from it."""
    median = np.median(scores)
    # Scores that differ only by round-off flag nothing.
    deviation = max(np.abs(scores - median).mean(), 1e-4 * max(1e-2, abs(median)))
    return float(median + _DEVIATIONS * deviation)
