"""Scores as the table that users read."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from data_contracts.errors import NumericalError
from data_contracts.graph import Array


def ranked_scores(scores: Array, parts: Mapping[str, Array] | None = None) -> pd.DataFrame:
    """`node_id`, `score` and `rank`, most anomalous first. Equal scores share the best rank."""
    if not np.isfinite(scores).all():
        raise NumericalError("some scores overflowed; rescale the graph's largest features")
    order = np.argsort(-scores)
    descending = scores[order].astype(np.float64, copy=False)
    is_new = np.append(True, descending[1:] != descending[:-1])
    rank = np.maximum.accumulate(is_new * np.arange(1, len(order) + 1))
    # Ties keep the nodes' order. These two sorts take a fraction of the time of a stable one.
    order = np.sort(rank << 32 | order) & 0xFFFFFFFF
    ordered = {name: part[order] for name, part in (parts or {}).items()}
    return pd.DataFrame({"node_id": order, "score": descending, "rank": rank} | ordered, copy=False)
