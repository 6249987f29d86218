"""The graph convolution that most baselines are built of."""

import torch
from torch import Tensor, nn

from gadmore_core.baselines.blocks._operators import Operator
from gadmore_core.baselines.blocks._rows import by_blocks, prelu, widened
from gadmore_core.numerics.layers import uniform_parameter
from gadmore_core.numerics.products import linear

_NARROW = 16  # columns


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
        is_narrow = h.shape[1] < _NARROW
        h = h if operator is None else operator @ h
        return (widened if is_narrow else linear)(h, self.weight, self.bias)

    def forward(self, h: Tensor, operator: Operator | None = None) -> Tensor:
        return prelu(self.affine(h, operator), self.slope)


def stacked(first: GraphLayer, second: GraphLayer, x: Tensor, operator: Operator) -> Tensor:
    """`second(first(x, operator), operator)`, where the rows between the two are the widest."""
    mapped = by_blocks(lambda rows: linear(first(rows), second.weight), operator @ x)
    return prelu(operator @ mapped + second.bias, second.slope)
