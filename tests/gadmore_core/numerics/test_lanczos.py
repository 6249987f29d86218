import numpy as np
import pytest
from scipy import sparse

from gadmore_core.features import dense
from gadmore_core.numerics.lanczos import lanczos_axes


def noise(rows, width):
    return sparse.random_array((rows, width), density=0.05, rng=0, dtype=np.float32, format="csr")


@pytest.mark.parametrize(
    "x",
    [
        pytest.param(noise(600, 300), id="crowded eigenvalues"),
        pytest.param(noise(3000, 300), id="a basis that grows"),
        pytest.param(noise(600, 300).toarray(), id="dense"),
        pytest.param(noise(600, 25), id="barely wide enough"),
        pytest.param(noise(5, 300), id="low rank"),
        pytest.param(1e-12 * noise(600, 300), id="tiny"),
        pytest.param(sparse.eye_array(300, format="csr"), id="one repeated eigenvalue"),
        pytest.param(sparse.csr_array(np.ones((40, 300))), id="equal rows"),
        pytest.param(sparse.csr_array((40, 300)), id="empty"),
    ],
)
def test_the_axes_are_orthonormal_and_have_the_leading_eigenvalues(x):
    scale = np.full(x.shape[0], 0.5)
    mean = scale @ x / len(scale)
    centred = scale[:, None] * dense(x) - mean
    expected = np.linalg.eigvalsh(centred.T @ centred)[-12:]
    axes = lanczos_axes(x, scale, mean, 12)
    np.testing.assert_allclose(axes.T @ axes, np.eye(12), atol=1e-10)
    found = np.square(centred @ axes).sum(axis=0)
    np.testing.assert_allclose(found, expected, atol=1e-9 * expected[-1])
