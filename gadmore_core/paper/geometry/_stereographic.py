"""geoopt's stereographic operations, reduced to arithmetic on one number per row.

Every map at the origin multiplies a vector by a function of its norm, and a Möbius sum is a
linear combination of its two terms. So these functions take squared norms and dot products,
never vectors, and return coefficients. They are meant for float64, which costs nothing at this
size. Each is smooth in `k * squared_norm`, so zero rows and a curvature that crosses zero have
correct gradients.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

# For k < 0, points are kept this share of the radius inside the ball: geoopt's guard in float32.
BALL_MARGIN = 4e-3

_CLIPPED_ANGLE = math.atanh(1 - BALL_MARGIN)
_SERIES_BELOW = 1e-6
_MAX_ARTANH_ARGUMENT = 1 - 1e-7
_MIN_DENOMINATOR = 1e-15


def round_trip_scale(squared_norm: Tensor, k: Tensor) -> Tensor:
    """The factor `s` with `log0(exp0(v)) = s * v`.

    With `c = sqrt|k|`, a norm `r` becomes `min(r, artanh(0.996) / c)` for `k < 0`, and
    `arctan(tan(c r)) / c` for `k > 0`, which wraps around the sphere and can flip the sign.
    """
    t = k * squared_norm
    angle = t.abs().clamp_min(1).sqrt()  # nothing wraps or is clipped below 1
    wrapped = angle - math.pi * (angle.detach() / math.pi).round()
    return torch.where(t > 0, wrapped, angle.clamp_max(_CLIPPED_ANGLE)) / angle


def mobius_bias_coefficients(
    squared_norm: Tensor, dot: Tensor, bias_squared_norm: Tensor, k: Tensor
) -> tuple[Tensor, Tensor]:
    """The factors `(a, b)` with `log0(exp0(v) + exp0(bias)) = a * v + b * bias`, a Möbius sum."""
    # Stacked and shared where they can be, since on a GPU each operation costs more than its work.
    squared_norms = torch.stack(torch.broadcast_tensors(squared_norm, bias_squared_norm))
    scales = _exp_scale(squared_norms, k)
    (x_scale, y_scale), (xx, yy) = scales, scales.square() * squared_norms
    twice_xy = 2 * x_scale * y_scale * dot

    k_xx, k_yy, common = k * xx, k * yy, 1 - k * twice_xy
    denominator = common.addcmul(k_xx, k_yy).clamp_min(_MIN_DENOMINATOR)
    zz = ((xx + twice_xy + yy) / denominator).clamp_min(0)
    inward = _log_scale(zz, k, radius=1 - BALL_MARGIN) / denominator
    return inward * (common - k_yy) * x_scale, inward * (1 + k_xx) * y_scale


def nearest_distance(
    squared_norm: Tensor, dot: Tensor, other_squared_norm: Tensor, k: Tensor
) -> Tensor:
    """`[banks, rows]`: the geodesic distance from `exp0(v)` to a bank's nearest `exp0(other)`.

    Shapes are `[rows]`, `[banks, others, rows]`, `[banks, others]` and `[banks, 1]`.
    """
    x_scale, y_scale = _exp_scale(squared_norm, k), _exp_scale(other_squared_norm, k)
    xx, yy = x_scale.square() * squared_norm, y_scale.square() * other_squared_norm

    # For a given x, the distance grows with gap = |x - y|² / (1 + k |y|²). This is the only work
    # on every pair. Float32 would not do: banks that share a memory are often almost tied.
    of_y = torch.stack([-2 * y_scale, torch.ones_like(yy), yy], dim=2) / (1 + k * yy)[:, :, None]
    of_x = torch.stack([xx, torch.ones_like(xx)], dim=1)
    smallest = []
    for bank_dot, scale, x_terms, y_terms in zip(dot, x_scale, of_x, of_y, strict=True):
        gaps = bank_dot.to(xx.dtype, copy=True, memory_format=torch.contiguous_format)
        gaps.mul_(scale).mul_(y_terms[:, :1]).addmm_(y_terms[:, 1:], x_terms)
        smallest.append(gaps.amin(dim=0))
    gap = torch.stack(smallest).clamp_min(0)
    zz = gap / (1 + k * (xx - gap)).clamp_min(_MIN_DENOMINATOR)
    return 2 * zz.sqrt() * _log_scale(zz, k, radius=_MAX_ARTANH_ARGUMENT)


def _exp_scale(squared_norm: Tensor, k: Tensor) -> Tensor:
    def clipped_tanh(angle: Tensor) -> Tensor:
        return angle.clamp_max(_CLIPPED_ANGLE).tanh()

    return _ratio(k * squared_norm, torch.tan, clipped_tanh, series=(1 / 3, 2 / 15))


def _log_scale(squared_norm: Tensor, k: Tensor, radius: float) -> Tensor:
    """A point beyond this share of a ball's radius is first moved in to it."""

    def clipped_artanh(share: Tensor) -> Tensor:
        return share.clamp_max(radius).atanh()

    return _ratio(k * squared_norm, torch.atan, clipped_artanh, series=(-1 / 3, 1 / 5))


def _ratio(
    t: Tensor,
    spherical: Callable[[Tensor], Tensor],
    hyperbolic: Callable[[Tensor], Tensor],
    series: tuple[float, float],
) -> Tensor:
    """`f(sqrt|t|) / sqrt|t|`, where the sign of `t` picks `f`, and its Taylor series near zero."""
    size = t.abs()
    root = size.clamp_min(_SERIES_BELOW).sqrt()
    curved = torch.where(t > 0, spherical(root), hyperbolic(root)) / root
    return torch.where(size < _SERIES_BELOW, 1 + t * (series[0] + t * series[1]), curved)
