"""The one rule for which nodes are flagged."""

import numpy as np

from gadmore_core.scoring.assessment import Assessment

_DEVIATIONS = 4.0


def flag_line(assessment: Assessment) -> float:
    """A node is flagged above this, which an innocent node rarely reaches.

    A method that has not learned where that is gets four mean absolute deviations above the median.
    """
    scores = assessment.scores
    median = float(np.median(scores))
    if assessment.flag_margin is not None:
        return median + assessment.flag_margin
    # Scores that differ only by round-off flag nothing.
    deviation = max(np.abs(scores - median).mean(), 1e-4 * max(1e-2, abs(median)))
    return float(median + _DEVIATIONS * deviation)
