"""Losses whose gradient is worked out by hand, where that takes less work than autograd would."""

from typing import Any

import torch
from torch import Tensor


def with_gradients(value: Tensor, *gradients: tuple[Tensor, Tensor]) -> Tensor:
    """Enter the scalar `value` into autograd, given each of its arguments with its gradient."""
    arguments, slopes = zip(*gradients, strict=True)
    return _KnownGradients.apply(value, slopes, *arguments)


class _KnownGradients(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, value: Tensor, slopes: tuple[Tensor, ...], *_: Tensor) -> Tensor:
        context.save_for_backward(*slopes)
        return value.clone()

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *(upstream * slope for slope in context.saved_tensors)
