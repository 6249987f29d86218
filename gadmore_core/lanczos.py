"""The leading axes of a wide sparse matrix, by Lanczos's method with thick restarts.

SciPy's `eigsh` returns to Python for every product and holds the interpreter's lock between them,
so that several cannot run at once. See Wu and Simon, SIAM J. Matrix Anal. Appl. 22 (2000).
"""

import numba
import numpy as np
from scipy import sparse

from data_contracts.graph import Array

_TOLERANCE = 1e-6  # of an axis's residual, as a share of its eigenvalue
_ROUND_OFF = 1e-14
_MAX_RESTARTS = 500  # a few dozen are enough even for noise, whose eigenvalues crowd together


def lanczos_axes(x: sparse.csr_array, row_scale: Array, mean: Array, count: int) -> Array:
    """`[width, count]`: the scatter's eigenvectors, with the largest last. `width > 2 * count`."""
    size = min(x.shape[1] - 1, 2 * count + 16)
    basis, projected = np.zeros((size + 1, x.shape[1])), np.zeros((size + 1, size + 1))
    # The start is drawn over the columns, so the result does not depend on the order of the rows.
    start = np.random.default_rng(0).standard_normal(x.shape[1])
    basis[0], kept = start / np.linalg.norm(start), 0
    for _ in range(_MAX_RESTARTS):
        remainder = _extend(x.indptr, x.indices, x.data, row_scale, mean, basis, projected, kept)
        values, vectors = np.linalg.eigh(projected[:size, :size])
        residuals = np.abs(remainder * vectors[-1, -count:])
        kept = count + (size - count) // 3
        basis[:kept], basis[kept] = vectors[:, -kept:].T @ basis[:size], basis[size]
        if (residuals <= _TOLERANCE * values[-count:] + _ROUND_OFF * abs(values).max()).all():
            break
        projected[:] = 0
        projected[:kept, :kept] = np.diag(values[-kept:])
    return basis[kept - count : kept].T


@numba.njit(cache=True, nogil=True, fastmath=True)
def _extend(
    starts: Array,
    columns: Array,
    values: Array,
    row_scale: Array,
    mean: Array,
    basis: Array,
    projected: Array,
    first: int,
) -> float:
    """Fill the basis after `first`, and the lower triangle of the scatter in that basis.

    Returns the length of the part of the last product that the basis lacked.
    """
    remainder = 0.0
    for step in range(first, len(basis) - 1):
        vector, image = basis[step], basis[step + 1]
        for column in range(len(image)):
            image[column] = 0
        offset = _dot(mean, vector)
        for row in range(len(row_scale)):
            begin, end = np.uint64(starts[row]), np.uint64(starts[row + 1])
            along = row_scale[row] * _sparse_dot(columns, values, begin, end, vector)
            along = row_scale[row] * (along - offset)
            for entry in range(begin, end):
                image[np.uint32(columns[entry])] += along * values[entry]

        whole = _dot(image, image) ** 0.5
        length = remainder = _orthogonalise(image, basis, step, projected[step])
        if remainder <= _ROUND_OFF * whole:  # nothing new was reached, so go on from anywhere
            for column in range(len(image)):
                image[column] = np.sin((column + 1.0) ** 2 * (step + 1))
            length, remainder = _orthogonalise(image, basis, step, projected[-1]), 0.0
        for column in range(len(image)):
            image[column] /= length
    return remainder


@numba.njit(nogil=True, fastmath=True)
def _orthogonalise(vector: Array, basis: Array, last: int, removed: Array) -> float:
    """Nearly all of it lies along the latest two. The rest is repeated if much of it cancels."""
    length = 0.0
    for sweep in range(4):
        for index in range(0 if sweep else max(0, last - 1), last + 1):
            along = _dot(vector, basis[index])
            removed[index] += along
            for column in range(len(vector)):
                vector[column] -= along * basis[index, column]
        before, length = length, _dot(vector, vector) ** 0.5
        if sweep and length >= 0.7 * before:
            break
    return length


@numba.njit(nogil=True, fastmath=True)
def _dot(first: Array, second: Array) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@numba.njit(nogil=True, fastmath=False)  # vectorised gathers are slower on such short rows
def _sparse_dot(
    columns: Array, values: Array, begin: np.uint64, end: np.uint64, dense: Array
) -> float:
    total = 0.0
    for entry in range(begin, end):
        total += values[entry] * dense[np.uint32(columns[entry])]
    return total
