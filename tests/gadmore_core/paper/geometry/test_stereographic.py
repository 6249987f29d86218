import math

import pytest
import torch

from benchmarks.plain.manifold import Manifold
from gadmore_core.paper.geometry import mobius_bias_coefficients, nearest_distance, round_trip_scale

CURVATURES = [-2.0, -0.5, -1e-5, 0.0, 1e-5, 0.5, 2.0]


def number(value):
    return torch.tensor(value, dtype=torch.float64, requires_grad=True)


def vectors(seed, count):
    """Norms from 0.01 to about 8: past the clip for k < 0, and around the sphere for k > 0."""
    directions = torch.randn(count, 5, generator=torch.Generator().manual_seed(seed)).double()
    return (directions * torch.logspace(-2.3, 0.5, count)[:, None]).requires_grad_()


def assert_same_values_and_gradients(found, expected, inputs):
    upstream = torch.randn(found.shape, generator=torch.Generator().manual_seed(0)).double()
    torch.testing.assert_close(
        (found, torch.autograd.grad(found, inputs, upstream)),
        (expected, torch.autograd.grad(expected, inputs, upstream)),
        rtol=1e-5,
        atol=1e-6,
    )


@pytest.mark.parametrize(
    ("k", "norm", "expected"),
    [
        (0.0, 50.0, 50.0),
        (-1.0, 2.0, 2.0),
        (-1.0, 50.0, math.atanh(0.996)),
        (-0.25, 50.0, 2 * math.atanh(0.996)),
        (1.0, 1.5, 1.5),
        (1.0, 2.0, 2 - math.pi),
        (0.25, 7.0, 7 - 2 * math.pi),
    ],
)
def test_a_round_trip_clips_in_the_ball_and_wraps_on_the_sphere(k, norm, expected):
    assert (norm * round_trip_scale(number(norm**2), number(k))).item() == pytest.approx(expected)


@pytest.mark.parametrize("curvature", CURVATURES)
def test_the_round_trip_matches_geoopt(curvature):
    v, k = vectors(0, 40), number(curvature)
    found = round_trip_scale(v.square().sum(1), k)[:, None] * v
    assert_same_values_and_gradients(found, Manifold(k).log0(Manifold(k).exp0(v)), (v, k))


@pytest.mark.parametrize("bias_size", [0.01, 0.3, 3])
@pytest.mark.parametrize("curvature", CURVATURES)
def test_the_mobius_sum_matches_geoopt(curvature, bias_size):
    v, k = vectors(1, 40), number(curvature)
    bias = number([bias_size * part for part in (0.5, -0.2, 0.1, 0.7, -0.4)])
    a, b = mobius_bias_coefficients(v.square().sum(1), v @ bias, bias @ bias, k)
    manifold = Manifold(k)
    expected = manifold.log0(manifold.add(manifold.exp0(v), manifold.exp0(bias)))
    assert_same_values_and_gradients(a[:, None] * v + b[:, None] * bias, expected, (v, bias, k))


@pytest.mark.parametrize("curvature", CURVATURES)
def test_the_nearest_distance_matches_geoopt(curvature):
    v, banks = vectors(2, 40), torch.stack([vectors(3, 7), vectors(4, 7)])
    k = number([[curvature], [0.3]])
    expected = [
        manifold.distance(manifold.exp0(v)[:, None], manifold.exp0(others)).amin(dim=1)
        for manifold, others in zip(map(Manifold, k[:, 0]), banks, strict=True)
    ]
    found = nearest_distance(v.square().sum(1), banks @ v.T, banks.square().sum(2), k)
    torch.testing.assert_close(found, torch.stack(expected))


@pytest.mark.parametrize("curvature", [-1e-3, -1e-9, 0.0, 1e-9, 1e-3])
def test_gradients_match_finite_differences_as_curvature_crosses_zero(curvature):
    inputs = (number([0.0, 1e-4, 2.0]), number([0.0, 1e-3, -0.3]), number(0.2), number(curvature))
    assert torch.autograd.gradcheck(mobius_bias_coefficients, inputs)
