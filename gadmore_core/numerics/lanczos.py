"""The leading axes of a wide matrix, by Lanczos's method with thick restarts.

SciPy's `eigsh` returns to Python for every product and holds the interpreter's lock between them,
so that several cannot run at once. See Wu and Simon, SIAM J. Matrix Anal. Appl. 22 (2000).
"""

import numpy as np
from scipy import sparse

from data_contracts.errors import NumericalError
from data_contracts.graph import Array, Matrix
from gadmore_core.numerics.compiled import compiled

_TOLERANCE = 1e-5  # of an axis's residual, as a share of its eigenvalue
_ROUND_OFF = 1e-14
_MAX_ROUNDS = 2000  # a few dozen are enough even for noise, whose eigenvalues crowd together
_MAX_BASIS = 512


def lanczos_axes(x: Matrix, row_scale: Array, mean: Array, count: int) -> Array:
    """`[width, count]`: the scatter's eigenvectors, with the largest last. `width > 2 * count`."""
    entries, width = _entries(x), x.shape[1]
    # A larger basis saves products, until keeping it orthogonal costs as much as they do.
    size = min(width - 1, 2 * count + 16)
    largest = max(size, min(width - 1, _MAX_BASIS, len(entries[2]) // width))
    basis, projected = np.zeros((largest + 1, width)), np.zeros((largest + 1, largest + 1))
    # The start is drawn over the columns, so the result does not depend on the order of the rows.
    start = np.random.default_rng(0).standard_normal(width)
    basis[0], done = start / np.linalg.norm(start), 0
    for _ in range(_MAX_ROUNDS):
        remainder = _extend(*entries, row_scale, mean, basis[: size + 1], projected, done)
        values, vectors = np.linalg.eigh(projected[:size, :size])
        residuals = np.abs(remainder * vectors[-1, -count:])
        if (residuals <= _TOLERANCE * values[-count:] + _ROUND_OFF * abs(values).max()).all():
            return basis[:size].T @ vectors[:, -count:]
        done = size
        if size == largest:
            done = count + (size - count) // 3
            basis[:done], basis[done] = vectors[:, -done:].T @ basis[:size], basis[size]
            projected[:] = 0
            projected[:done, :done] = np.diag(values[-done:])
        size = min(largest, done + count + 16)
    raise NumericalError("the features' principal components did not converge")


def _entries(x: Matrix) -> tuple[Array, Array, Array]:
    """Each row's start, the entries' columns unless `x` is dense, and their values.

    A product's time goes into reading these, so they are as narrow as they can be.
    """
    if isinstance(x, sparse.csr_array):
        starts, columns, values = x.indptr, x.indices, x.data
    else:
        starts, columns, values = np.arange(len(x) + 1) * x.shape[1], np.empty(0), x.ravel()
    narrow = np.uint16 if x.shape[1] <= 2**16 else np.uint32
    return starts.astype(np.uint64), columns.astype(narrow), values.astype(np.float32, copy=False)


@compiled(fastmath=True)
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
            begin, end, scale = starts[row], starts[row + 1], row_scale[row]
            if len(columns):
                along = scale * (scale * _sparse_dot(columns, values, begin, end, vector) - offset)
                for entry in range(begin, end):
                    image[columns[entry]] += along * values[entry]
            else:
                own = values[begin:end]
                along = scale * (scale * _dot(own, vector) - offset)
                for column in range(len(own)):
                    image[column] += along * own[column]

        whole = _dot(image, image) ** 0.5
        length = remainder = _orthogonalise(image, basis, step, projected[step])
        if remainder <= _ROUND_OFF * whole:  # nothing new was reached, so go on from anywhere
            for column in range(len(image)):
                image[column] = np.sin((column + 1.0) ** 2 * (step + 1))
            length, remainder = _orthogonalise(image, basis, step, projected[-1]), 0.0
        for column in range(len(image)):
            image[column] /= length
    return remainder


@compiled(fastmath=True)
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


@compiled(fastmath=True)
def _dot(first: Array, second: Array) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@compiled(fastmath=False)  # vectorised gathers are slower on such short rows
def _sparse_dot(
    columns: Array, values: Array, begin: np.uint64, end: np.uint64, dense: Array
) -> float:
    total = 0.0
    for entry in range(begin, end):
        total += values[entry] * dense[columns[entry]]
    return total
