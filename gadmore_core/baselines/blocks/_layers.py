"""The graph convolution that most baselines are built of."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gadmore_core.baselines.blocks._operators import Operator
from gadmore_core.numerics.layers import uniform_parameter
from gadmore_core.numerics.products import linear


def xavier(rows: int, columns: int, rng: torch.Generator) -> nn.Parameter:
    """A weight matrix with Glorot's uniform initialisation."""
    return uniform_parameter((rows, columns), (6 / (rows + columns)) ** 0.5, rng)


class GraphLayer(nn.Module):
    """`PReLU(P H W + b)`. Without an operator P, each node is mapped alone."""

    def __init__(self, inputs: int, outputs: int, rng: torch.Generator) -> None:
        super().__init__()
        self.weight = xavier(outputs, inputs, rng)
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.slope = nn.Parameter(torch.tensor([0.25]))

    def affine(self, h: Tensor, operator: Operator | None = None) -> Tensor:
        """`P H W + b`, aggregating on whichever side is narrower."""
        if operator is not None and len(self.bias) < h.shape[1]:
            return operator @ linear(h, self.weight) + self.bias
        return linear(h if operator is None else operator @ h, self.weight, self.bias)

    def forward(self, h: Tensor, operator: Operator | None = None) -> Tensor:
        return functional.prelu(self.affine(h, operator), self.slope)
