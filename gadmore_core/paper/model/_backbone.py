"""The residual encoder: how far a node's representation moves as its neighbours are mixed in."""

import torch
from torch import Tensor, nn

from gadmore_core.numerics.layers import Linear


class Backbone(nn.Module):
    def __init__(self, num_columns: int, width: int, rng: torch.Generator) -> None:
        super().__init__()
        self.first = Linear(num_columns, width, rng)
        self.second = Linear(width, width, rng)
        self.last = Linear(width, width, rng, bias=False)  # a bias would cancel in the residual

    def forward(self, hops: Tensor) -> Tensor:
        """`[rows, num_hops + 1, num_columns]` to embeddings `[rows, num_hops * width]`."""
        num_rows, depth, _ = hops.shape
        hidden = self.first(hops.flatten(end_dim=1), elu=True)
        hidden = self.second(hidden, elu=True)
        own, propagated = hidden.view(num_rows, depth, -1).split([1, depth - 1], dim=1)
        # The last map is linear, so subtracting before it saves one hop's product.
        return self.last((propagated - own).flatten(end_dim=1)).view(num_rows, -1)
