"""Parameters drawn from an explicit generator, so that torch's global seed is never touched."""

import torch
from torch import Tensor, nn

from gadmore_core.numerics.products import linear


def uniform_parameter(shape: tuple[int, ...], bound: float, rng: torch.Generator) -> nn.Parameter:
    """A parameter of this `shape`, drawn evenly between `-bound` and `bound`."""
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound, generator=rng))


class Linear(nn.Module):
    """`torch.nn.Linear` with the same initial distribution, on the faster product."""

    def __init__(
        self, inputs: int, outputs: int, rng: torch.Generator, *, bias: bool = True
    ) -> None:
        super().__init__()
        self.weight = uniform_parameter((outputs, inputs), inputs**-0.5, rng)
        self.bias = uniform_parameter((outputs,), inputs**-0.5, rng) if bias else None

    def forward(self, x: Tensor, *, elu: bool = False) -> Tensor:
        return linear(x, self.weight, self.bias, elu=elu)
