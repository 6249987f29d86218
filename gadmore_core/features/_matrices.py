"""Facts about a feature matrix that do not depend on how it is stored."""

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Matrix
from gadmore_core.numerics.parallel import over_blocks

_MIN_VOCABULARY = 100
_MAX_WORD_DENSITY = 0.5
_MAX_SPARSE_DENSITY = 0.2


def dense(x: Matrix) -> Array:
    """`x` as a NumPy array. It is not copied if it already is one."""
    return x.toarray() if isinstance(x, sparse.csr_array) else x


def _is_sparser_than(x: Matrix, density: float) -> bool:
    filled = (
        x.nnz
        if isinstance(x, sparse.csr_array)
        else sum(over_blocks(lambda at: np.count_nonzero(x[at] != 0), len(x), x.shape[1] // 8))
    )
    return bool(filled < density * x.shape[0] * x.shape[1])


def is_bag_of_words(x: Matrix) -> bool:
    """Whether `x` is so wide and so sparse that its columns are best read as counts of words."""
    return x.shape[1] > _MIN_VOCABULARY and _is_sparser_than(x, _MAX_WORD_DENSITY)


def stored_by_density(x: Matrix, dense_type: type = np.float64) -> Matrix:
    """The form that is fastest to multiply, however the file happened to store it."""
    if _is_sparser_than(x, _MAX_SPARSE_DENSITY):
        return sparse.csr_array(x, dtype=np.float64)
    return np.asarray(dense(x), dense_type, order="C")
