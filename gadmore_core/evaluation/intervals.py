"""How well a ranking finds known anomalies, with 95% intervals from a bootstrap."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array

TOP_SIZES = (20, 100, 1000)
_RESAMPLES = 200


class Steps(NamedTuple):
    """A ranking as steps of equal score, from the highest. Each field is `[..., num_steps]`."""

    anomalous: Array
    normal: Array


def steps_of(scores: Array, labels: Array) -> Steps:
    """`labels` is true for an anomaly. A run of steps with no anomaly becomes one step."""
    _, step = np.unique(-scores, return_inverse=True)
    anomalous, normal = np.bincount(step, labels), np.bincount(step, ~labels)
    starts = np.flatnonzero(np.append(True, (anomalous[1:] > 0) | (anomalous[:-1] > 0)))
    return Steps(np.add.reduceat(anomalous, starts), np.add.reduceat(normal, starts))


def metrics_of(steps: Steps) -> dict[str, Array]:
    """AUROC, AUPRC, and the precision and recall in each top, all from 0 to 1.

    Where a top ends within a tie, it gets its fair share of the tied anomalies. So a ranking that
    gives most nodes one score gains nothing from their order.
    """
    anomalous, normal = steps
    found, size = anomalous.cumsum(axis=-1), anomalous + normal
    seen, total = size.cumsum(axis=-1), found[..., -1]
    metrics = {
        "auroc": (normal * (found - anomalous / 2)).sum(axis=-1) / (total * normal.sum(axis=-1)),
        "auprc": (anomalous * found / np.maximum(seen, 1)).sum(axis=-1) / total,
    }
    for top in TOP_SIZES:
        within = np.clip((top - seen + size) / np.maximum(size, 1), 0, 1)
        hits = (anomalous * within).sum(axis=-1)
        metrics[f"precision@{top}"] = hits / np.minimum(top, seen[..., -1])
        metrics[f"recall@{top}"] = hits / total
    return metrics


def with_intervals(steps: Steps, seed: int = 0) -> pd.DataFrame:
    """`metric`, `value`, `low` and `high`. Each class is resampled apart, and keeps its size."""
    rng = np.random.default_rng(seed)
    resampled = metrics_of(
        Steps(*(rng.multinomial(int(own.sum()), own / own.sum(), _RESAMPLES) for own in steps))
    )
    rows = [
        (metric, float(value), *np.quantile(resampled[metric], (0.025, 0.975)))
        for metric, value in metrics_of(steps).items()
    ]
    return pd.DataFrame(rows, columns=["metric", "value", "low", "high"])
