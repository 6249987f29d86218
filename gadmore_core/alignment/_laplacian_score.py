"""Choice of the columns that vary least along the edges."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array


def laplacian_scores(columns: Array, normalised_adjacency: sparse.csr_array) -> Array:
    """Equation 4 for each standardised column, divided by the number of nodes. Lower is smoother.

    A constant column carries nothing, so it scores infinity instead of a perfect zero.
    """
    centred = columns - columns.mean(axis=0)
    varies = (columns != columns[0]).any(axis=0)
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    unit = (centred / np.where(varies, spread, 1)).astype(np.float32)
    agreement = np.einsum("ij,ij->j", unit, normalised_adjacency @ unit, dtype=np.float64)
    return np.where(varies, 1 - agreement, np.inf)


def smoothest_columns(columns: Array, normalised_adjacency: sparse.csr_array, count: int) -> Array:
    """The `count` smoothest columns, unstandardised and smoothest first, padded with zeros."""
    order = np.argsort(laplacian_scores(columns, normalised_adjacency), kind="stable")[:count]
    return np.pad(columns[:, order], ((0, 0), (0, count - len(order))))
