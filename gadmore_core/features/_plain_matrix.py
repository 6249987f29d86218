"""One full matrix, for the methods that cannot leave a node's attributes out."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Matrix
from gadmore_core.features._attributes import Attributes, for_all_nodes

_QUANTILES = (np.arange(200) + 0.5) / 200


def plain_matrix(attributes: Sequence[Attributes], adjacency: sparse.csr_array) -> Matrix:
    """All the attributes side by side, with a row for every node."""
    own, *tables = (_with_all_rows(some, adjacency) for some in attributes)
    if not tables:
        return own
    if isinstance(own, sparse.csr_array):
        return sparse.hstack([own, *tables], format="csr")
    return np.hstack([own, *tables])


def levelled_scores(scores: Array, listed: Array) -> Array:
    """Shift the unlisted nodes' scores so that one is as likely to outrank a listed node as not.

    Filled rows are smoother than real ones, so a method scores them differently for that alone.
    The shift is the median difference over all pairs (the Hodges-Lehmann estimate).
    """
    real, filled = (np.quantile(scores[nodes], _QUANTILES) for nodes in (listed, ~listed))
    return scores + ~listed * np.median(real[:, None] - filled)


def _with_all_rows(attributes: Attributes, adjacency: sparse.csr_array) -> Matrix:
    """An unlisted node gets the mean of its listed neighbours, or else of the whole table.

    These methods look for nodes that differ from their neighbours, and this adds the least
    difference. No column marks the filled rows, since they would stand out by it.
    """
    x, listed = attributes
    if listed is None:
        return x
    full, links = for_all_nodes(x, listed), adjacency[~listed][:, listed]
    count = np.diff(links.indptr)[:, None]
    near = links @ x / np.maximum(count, 1).astype(np.float32)
    full[~listed] = np.where(count > 0, near, x.mean(axis=0, dtype=np.float64).astype(np.float32))
    return full
