"""The leading axes of a wide matrix, by SciPy's Lanczos solver."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from data_contracts.errors import NumericalError
from data_contracts.graph import Array, Matrix

_TOLERANCE = 1e-5  # This bounds an axis's residual, as a share of its eigenvalue.
_SHIFT = 1e-9
_BLOCK_ENTRIES = 2**17


def lanczos_axes(x: Matrix, row_scale: Array, mean: Array, count: int) -> Array:
    """Return the leading eigenvectors of the scatter matrix of `row_scale[:, None] * x - mean`.

    They have the shape `[width, count]`, with the largest last. `width` must exceed `2 * count`.
    """
    scatter, width = _scatter(x, row_scale, mean), x.shape[1]
    # The start is drawn over the columns, so the result does not depend on the order of the rows.
    start = np.random.default_rng(0).standard_normal(size=(width,))
    # ARPACK stops too early on a tiny matrix and fails on a matrix of zeros. Scaling the matrix
    # and adding to its diagonal prevents both, and changes no eigenvector.
    size = np.linalg.norm(scatter(start)) / np.linalg.norm(start) or 1

    def adjusted(vector: Array) -> Array:
        return scatter(vector) / size + _SHIFT * vector

    operator = LinearOperator((width, width), adjusted, dtype=np.float64)
    try:
        return eigsh(operator, count, which="LA", v0=start, tol=_TOLERANCE, rng=0)[1]
    except ArpackError as error:
        raise NumericalError("the features' principal components did not converge") from error


def _scatter(x: Matrix, row_scale: Array, mean: Array) -> Callable[[Array], Array]:
    """Return a function that multiplies a vector by the scatter matrix, in float64."""
    if sparse.issparse(x):
        blocks = [(sparse.csr_array(x, dtype=np.float64), row_scale)]
    else:
        # A dense matrix is converted a few rows at a time, since a whole copy may not fit.
        step = max(1, _BLOCK_ENTRIES // x.shape[1])
        blocks = [(x[at : at + step], row_scale[at : at + step]) for at in range(0, len(x), step)]

    def times(vector: Array) -> Array:
        product, offset = np.zeros(len(vector)), mean @ vector
        for stored, scale in blocks:
            rows = stored.astype(np.float64, copy=False)
            along = scale * (rows @ vector) - offset
            product += (scale * along) @ rows - along.sum() * mean
        return product

    return times
