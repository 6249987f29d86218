"""Cosines between rows, with gradients worked out by hand to save dense and sparse products.

A cosine after a projection P needs only its Gram matrix: `(P a) · (P b) = aᵀ (PᵀP) b`.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from gadmore_core.baselines.blocks._affinity import row_dots
from gadmore_core.baselines.blocks._rows import by_blocks
from gadmore_core.numerics.products import linear, squared_norms

_TINY = 1e-24  # A squared norm is at least this, so a zero row has cosine 0 with everything.


@torch.no_grad()
def cosine_total(
    z: Tensor, pair_sums: Callable[[Tensor], Tensor], gram: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """Half of `sum(W[i, j] * cos(z[i], z[j]))`, and its gradient with respect to `z`.

    Args:
        z: `[nodes, width]`.
        pair_sums: Multiplies by the symmetric matrix of weights W.
        gram: The Gram matrix of a projection to apply first, if any.
    """
    mapped = z if gram is None else linear(z, gram)
    squared = squared_norms(z) if gram is None else by_blocks(row_dots, z, mapped)
    scale = squared.clamp_min(_TINY).rsqrt()[:, None]
    unit = mapped * scale
    sums = pair_sums(unit)
    totals = by_blocks(row_dots, z, sums)[:, None] * scale
    # Normalising a row removes the part of its gradient that lies along it.
    return totals.sum() / 2, sums.addcmul_(totals, unit, value=-1).mul_(scale)


def projected_cosines(first: Tensor, second: Tensor, gram: Tensor) -> Tensor:
    """The cosine of each row of `first` with its row of `second`, after the projection."""
    return _ProjectedCosines.apply(first, second, gram)


class _ProjectedCosines(torch.autograd.Function):
    """It takes three products with their gradients, where projecting both rows takes six."""

    @staticmethod
    def forward(ctx: Any, a: Tensor, b: Tensor, gram: Tensor) -> Tensor:
        mapped_a, mapped_b = linear(a, gram), linear(b, gram)
        squared_a = row_dots(a, mapped_a).clamp_min(_TINY)
        squared_b = row_dots(b, mapped_b).clamp_min(_TINY)
        scale = squared_a.rsqrt() * squared_b.rsqrt()
        cosines = row_dots(a, mapped_b) * scale
        per_row = torch.stack([cosines, scale, (squared_a / squared_b).sqrt()])
        ctx.save_for_backward(a, b, mapped_a, mapped_b, per_row[:, :, None])
        return cosines

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        a, b, mapped_a, mapped_b, (cosines, scale, ratio) = ctx.saved_tensors
        weight = gradient[:, None] * scale
        for_a = mapped_b.addcmul(mapped_a, -cosines / ratio).mul_(weight)
        for_b = mapped_a.addcmul(mapped_b, -cosines * ratio).mul_(weight)
        # For unit rows the Gram matrix's gradient is a bᵀ - cos (a aᵀ + b bᵀ) / 2, of which only
        # the symmetric part counts. That is (a - t b)(b - t a)ᵀ / (1 + t²), for this t.
        t = cosines / (1 + (1 - cosines.square()).relu().sqrt())
        left = a.addcmul(b, -t * ratio)
        right = b.addcmul(a, -t / ratio).mul_(weight / (1 + t.square()))
        return for_a, for_b, left.T @ right
