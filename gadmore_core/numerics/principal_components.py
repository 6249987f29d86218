"""Centred, unwhitened PCA of a row-scaled matrix, without forming or densifying that matrix."""

import numpy as np
from scipy import linalg, sparse

from data_contracts.graph import Array, Matrix
from gadmore_core.features import dense
from gadmore_core.numerics.cache_lines import empty_rows
from gadmore_core.numerics.lanczos import lanczos_axes
from gadmore_core.numerics.parallel import over_blocks

# Up to these widths, one pass for the covariance matrix beats Lanczos's few hundred products.
_MAX_COVARIANCE_WIDTH_SPARSE = 256
_MAX_COVARIANCE_WIDTH_DENSE = 2048
_MIN_BLOCK_ROWS = 2048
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

    They are computed in float64 and held as float32. `x` has at least `count` columns. Each axis
    has its largest loading positive, as the network is not sign-invariant. Components beyond the
    matrix's rank are zero. Without centring, they are the leading columns of the SVD.
    """
    num_rows, width = x.shape
    mean = centred * _weighted_sum(x, row_scale) / num_rows
    limit = _MAX_COVARIANCE_WIDTH_SPARSE if sparse.issparse(x) else _MAX_COVARIANCE_WIDTH_DENSE
    if width <= max(limit, 2 * count):
        axes = _covariance_axes(x, row_scale, mean, count)[:, ::-1]
    else:
        axes = lanczos_axes(x, row_scale, mean, count)[:, ::-1]
    axes = np.ascontiguousarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)]))
    components, offset = empty_rows(num_rows, count), mean @ axes

    def project(rows: slice) -> Array:
        block = x[rows].astype(np.float64) @ axes
        block *= row_scale[rows, None]
        block -= offset
        components[rows] = block
        return np.einsum("ij,ij->j", block, block)

    squares = over_blocks(project, num_rows, count, _MIN_BLOCK_ROWS)
    spread = np.sqrt(np.sum(squares, axis=0) / num_rows)
    size = np.maximum(spread[0], np.abs(mean) @ np.abs(axes))
    components[:, spread <= _NOISE_LEVEL * size] = 0
    return components


def _weighted_sum(x: Matrix, weights: Array) -> Array:
    if sparse.issparse(x):
        return weights @ x
    sums = over_blocks(lambda at: weights[at] @ x[at].astype(np.float64), len(x), x.shape[1], 256)
    return np.sum(sums, axis=0)


def _covariance_axes(x: Matrix, row_scale: Array, mean: Array, count: int) -> Array:
    def scatter_of(rows: slice) -> Array:
        block = dense(x[rows]).astype(np.float64)
        block *= row_scale[rows, None]
        block -= mean
        return block.T @ block

    width = x.shape[1]
    # Blocks are much taller than wide, so that their scatters take less room than `x`.
    scatter = sum(over_blocks(scatter_of, x.shape[0], width, min_rows=4 * width))
    return linalg.eigh(scatter, subset_by_index=(width - count, width - 1))[1]
