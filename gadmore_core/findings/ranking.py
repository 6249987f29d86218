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
    if scores.dtype == np.float32:
        # The bits of a float are put in order as whole numbers, with the position beside them.
        bits = (np.float32(0) - scores).view(np.int32)
        order = _sorted_positions(bits ^ (bits >> 31 & 0x7FFFFFFF), np.arange(len(scores)))
    else:
        order = np.argsort(-scores)
    descending = scores[order].astype(np.float64, copy=False)
    is_new = np.append(True, descending[1:] != descending[:-1])
    rank = np.maximum.accumulate(is_new * np.arange(1, len(order) + 1))
    if scores.dtype != np.float32:
        order = _sorted_positions(rank, order)
    ordered = {name: part[order] for name, part in (parts or {}).items()}
    return pd.DataFrame({"node_id": order, "score": descending, "rank": rank} | ordered, copy=False)


def _sorted_positions(keys: Array, positions: Array) -> Array:
    """By key, with ties in order of position. It takes a fraction of the time of a stable sort."""
    joined = np.left_shift(keys, 32, dtype=np.int64)
    joined |= positions
    joined.sort()
    joined &= 0xFFFFFFFF
    return joined
