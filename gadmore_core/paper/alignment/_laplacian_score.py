"""Choice of the columns that vary least along the edges."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.numerics.adjacency import reciprocal_or_zero
from gadmore_core.numerics.column_statistics import means_and_spreads
from gadmore_core.numerics.sparse_products import agreement


def laplacian_scores(columns: Array, adjacency: sparse.csr_array) -> Array:
    """Equation 4 for each standardised column, divided by the number of nodes. Lower is smoother.

    A constant column carries nothing, so it scores infinity instead of a perfect zero.
    """
    mean, spread = means_and_spreads(columns)
    scale = reciprocal_or_zero(np.sqrt(np.diff(adjacency.indptr), dtype=np.float32))
    total = agreement(adjacency, scale, columns, mean)
    return np.where(spread > 0, 1 - total * reciprocal_or_zero(len(columns) * spread**2), np.inf)


def smoothest_first(columns: Array, adjacency: sparse.csr_array) -> Array:
    """The positions of `columns`, starting with the one that varies least along the edges."""
    # Rounded, so that copies of a column keep their order wherever they lie in a vector register.
    return np.argsort(laplacian_scores(columns, adjacency).round(12), kind="stable")
