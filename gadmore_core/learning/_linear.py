"""A linear model of the verdicts."""

import numpy as np
from scipy import linalg

from data_contracts.graph import Array
from gadmore_core.learning._examples import Rows

_PENALTY = 2.0  # in units of the features' total variance, divided by the number of examples
_LEAST_SPREAD = 25.0  # of a byte; a feature that hardly varies among the examples is not magnified


def linear_weights(examples: Rows, emphasis: Array) -> Array:
    """Ridge regression, in which a feature is penalised less the more it says on its own.

    `emphasis` has a factor for each feature, on how freely it may be used.
    """
    rows, labels, weights, _ = examples
    share = (weights / weights.sum()).astype(np.float32)
    root, rows = np.sqrt(share), rows.astype(np.float32)
    rows -= share @ rows
    rows *= root[:, None]
    targets = root * (labels - share @ labels).astype(np.float32)
    spread = np.sqrt(np.einsum("ij,ij->j", rows, rows))
    correlation = np.abs(targets @ rows) / (np.linalg.norm(targets) * spread + 1e-3)
    scale = correlation * emphasis / (spread + _LEAST_SPREAD)
    rows *= scale
    # The same solution follows from either product, so the smaller one is solved.
    is_wide = len(rows) < rows.shape[1]
    square = (rows @ rows.T if is_wide else rows.T @ rows).astype(np.float64)
    square[np.diag_indices_from(square)] += _PENALTY * square.trace() / weights.sum() + 1e-12
    solved = linalg.cho_solve(linalg.cho_factor(square), targets if is_wide else targets @ rows)
    return (scale * (solved @ rows if is_wide else solved)).astype(np.float32)
