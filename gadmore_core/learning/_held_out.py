"""How well a model ranks the verdicts that it has not seen."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from data_contracts.graph import Array
from gadmore_core.learning._examples import Rows

_WIDTHS = np.geomspace(1e-4, 3, 60)
USUAL_WIDTH, _WIDTH_DOUBT = 0.01, 2.5  # the prior: its median, and the spread of its logarithm


class HeldOut(NamedTuple):
    """A width is how far down a ranking one must go to find half of the unseen anomalies."""

    width: float  # as a share of the unreviewed nodes
    width_in_normal: float  # as a share of the nodes that were reviewed as normal
    separation: float  # between the two classes, in standard errors


def held_out(rows: Rows, above: Array) -> HeldOut:
    """`above` is the share of the unreviewed nodes that outranked each row when it was unseen."""
    labels = rows.labels
    if labels.sum() < 2:  # Without its only anomaly, a model has nothing to go by.
        return HeldOut(USUAL_WIDTH, USUAL_WIDTH, 0.0)
    anomalous, normal = above[labels], above[~labels & rows.is_verdict]
    mistakes = share_below(normal if len(normal) >= len(anomalous) else above[~labels], anomalous)
    error = np.sqrt(1 / len(anomalous) + 1 / rows.weights[~labels].sum())
    separation = -(2**0.5) * special.ndtri(mistakes.mean()) / error
    return HeldOut(_width(anomalous), _width(share_below(normal, anomalous)), separation)


def relative_odds(outranked_by: Any, width: Any) -> Any:
    """The odds of a node that this share of the nodes outrank, against those of the first."""
    return np.square(width / (outranked_by + width))


def _width(outranked_by: Array) -> float:
    """The posterior mean of its logarithm, given the share that outranks each anomaly."""
    logs = np.log(relative_odds(outranked_by[:, None], _WIDTHS) * (1 + 1 / _WIDTHS)).sum(axis=0)
    logs -= (np.log(_WIDTHS / USUAL_WIDTH) / _WIDTH_DOUBT) ** 2 / 2
    return float(np.exp(np.average(np.log(_WIDTHS), weights=np.exp(logs - logs.max()))))


def share_below(others: Array, values: Array) -> Array:
    """For each of `values`, how many of `others` are lower. It is never quite 0 or 1."""
    others = np.sort(others)
    below = (others.searchsorted(values) + others.searchsorted(values, "right")) / 2
    return (below + 0.5) / (len(others) + 1)
