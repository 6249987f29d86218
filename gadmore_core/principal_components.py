"""Centred, unwhitened PCA of a row-scaled matrix, without forming or densifying that matrix."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from data_contracts.graph import Array, Matrix
from gadmore_core.features import dense

# Up to these widths, one pass for the covariance matrix beats Lanczos's few hundred products.
_MAX_COVARIANCE_WIDTH_SPARSE = 256
_MAX_COVARIANCE_WIDTH_DENSE = 2048
_BLOCK_ENTRIES = 2**20
_LANCZOS_TOLERANCE = 1e-5
# A component this much smaller than the data is float32 round-off in the input.
_NOISE_LEVEL = 2e-7


def leading_columns(x: Matrix, row_scale: Array, count: int, *, centred: bool = True) -> Array:
    """`principal_components` of a matrix of any width, with zeros for those that it lacks."""
    columns, width = np.zeros((x.shape[0], count)), min(count, x.shape[1])
    if width:
        columns[:, :width] = principal_components(x, row_scale, width, centred=centred)
    return columns


def principal_components(x: Matrix, row_scale: Array, count: int, *, centred: bool = True) -> Array:
    """The first `count` principal components of `row_scale[:, None] * x`, as `[rows, count]`.

    `x` is float64 with at least `count` columns. Each axis has its largest loading positive, as
    the network is not sign-invariant. Components beyond the matrix's rank are zero.
    Without centring, they are the leading columns of the SVD.
    """
    num_rows, width = x.shape
    mean = centred * (row_scale @ x) / num_rows
    limit = _MAX_COVARIANCE_WIDTH_SPARSE if sparse.issparse(x) else _MAX_COVARIANCE_WIDTH_DENSE
    solve = _covariance_axes if width <= max(limit, 2 * count) else _lanczos_axes
    axes = solve(x, row_scale, mean, count)[:, ::-1]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)])

    components = x @ axes
    components *= row_scale[:, None]
    components -= mean @ axes
    spread = np.sqrt(np.einsum("ij,ij->j", components, components) / num_rows)
    size = np.maximum(spread[0], np.abs(mean) @ np.abs(axes))
    components[:, spread <= _NOISE_LEVEL * size] = 0
    return components


def _covariance_axes(x: Matrix, row_scale: Array, mean: Array, count: int) -> Array:
    width = x.shape[1]
    scatter = sum(block.T @ block for block in _centred_blocks(x, row_scale, mean))
    return linalg.eigh(scatter, subset_by_index=(width - count, width - 1))[1]


def _centred_blocks(x: Matrix, row_scale: Array, mean: Array) -> Iterator[Array]:
    step = max(1, _BLOCK_ENTRIES // x.shape[1])
    for start in range(0, x.shape[0], step):
        rows = slice(start, start + step)
        yield dense(x[rows]) * row_scale[rows, None] - mean


def _lanczos_axes(x: Matrix, row_scale: Array, mean: Array, count: int) -> Array:
    width = x.shape[1]
    transposed, centred = x.T, mean.any()

    def scatter_times(vector: Array) -> Array:
        projected = row_scale * (x @ vector)
        return transposed @ (row_scale * (projected - centred * projected.mean()))

    # The start is drawn over the columns, so the result does not depend on the order of the rows.
    rng = np.random.default_rng(0)
    start = rng.standard_normal((width,))
    size = np.abs(scatter_times(start)).max()
    if size == 0:  # all rows are equal, which ARPACK refuses
        return np.eye(width, count)
    # ARPACK's stopping rule turns absolute for tiny eigenvalues, so the scale is divided out.
    operator = LinearOperator((width, width), lambda v: scatter_times(v) / size, dtype=np.float64)
    return eigsh(operator, count, v0=start, tol=_LANCZOS_TOLERANCE, rng=rng)[1]
