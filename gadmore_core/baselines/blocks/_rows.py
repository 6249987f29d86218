"""Dense work on each node's own row, in the forms that a CPU runs fastest."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_BLOCK_ROWS = 1536


def by_blocks(per_row: Callable[..., Tensor], *tables: Tensor) -> Tensor:
    """`per_row(*tables)`, a block of rows at a time, so that its temporaries stay in the cache."""
    if not tables[0].is_cpu:
        return per_row(*tables)
    return torch.cat(list(map(per_row, *(table.split(_BLOCK_ROWS) for table in tables))))


def widened(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`x @ weight.T + bias`, for an `x` of a few columns.

    The bias joins the product, and the weights are laid out along their longer side. In torch's
    own layout, their gradient takes five times as long.
    """
    if bias is None:
        return x @ weight.T.contiguous()
    return functional.pad(x, (0, 1), value=1) @ torch.cat([weight.T, bias[None]])


def prelu(x: Tensor, slope: Tensor) -> Tensor:
    """torch's `prelu` with one slope, whose own gradient is not vectorised on a CPU."""
    return _Prelu.apply(x, slope) if x.is_cpu else functional.prelu(x, slope)


class _Prelu(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, slope: Tensor) -> Tensor:
        ctx.slope = slope.item()
        ctx.save_for_backward(x)
        return functional.leaky_relu(x, ctx.slope)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        [x] = ctx.saved_tensors
        for_slope = gradient.flatten() @ x.clamp_max(0).flatten()
        return torch.ops.aten.leaky_relu_backward(gradient, x, ctx.slope, False), for_slope[None]


def dropped(values: Tensor, share: float, rng: torch.Generator | None) -> Tensor:
    """Dropout. Each entry uses 16 random bits, which is several times faster than `bernoulli_`."""
    if share == 0:
        return values
    count, lowest = values.numel(), torch.iinfo(torch.int64).min
    words = values.new_empty(count // 4 + 1, dtype=torch.int64).random_(lowest, None, generator=rng)
    draws = words.view(torch.int16)[:count].view(values.shape).float()
    return values * draws.ge_((share - 0.5) * 2**16).mul_(1 / (1 - share))
