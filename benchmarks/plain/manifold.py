"""geoopt's stereographic operations, with its float32 guard at the ball's edge in any precision."""

from torch import Tensor

from gadmore_core.numerics.torchscript import without_torchscript_warnings

with without_torchscript_warnings():
    from geoopt.manifolds.stereographic import math

_FLOAT32_GUARD = 4e-3
_GEOOPT_ZERO = 1e-8


class Manifold:
    def __init__(self, k: Tensor) -> None:
        # geoopt treats a tiny curvature as |k|, which flips its gradient just below zero.
        self.k = k - k.detach() if abs(k) <= _GEOOPT_ZERO else k

    def exp0(self, u: Tensor) -> Tensor:
        return self._project(math.expmap0(u, k=self.k))

    def log0(self, x: Tensor) -> Tensor:
        # At the origin the derivative is the identity, but geoopt's artanh rounds it away.
        at_origin = (x == 0).all(dim=-1, keepdim=True)
        return x.where(at_origin, math.logmap0(x, k=self.k))

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return self._project(math.mobius_add(x, y, k=self.k))

    def linear(self, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return self.add(self._project(math.mobius_matvec(weight, x, k=self.k)), self.exp0(bias))

    def distance(self, x: Tensor, y: Tensor) -> Tensor:
        return math.dist(x, y, k=self.k)

    def _project(self, x: Tensor) -> Tensor:
        return math.project(x, k=self.k, eps=_FLOAT32_GUARD)
