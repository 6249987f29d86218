"""Reconstruction from reference embeddings: ARC's scorer, and the ablation without experts."""

import torch
from torch import Tensor, nn

from gadmore_core.numerics.layers import Linear
from gadmore_core.numerics.products import linear


class ReferenceAttention(nn.Module):
    """`softmax(q(h) k(R)ᵀ / sqrt(width)) R`: one head, with the references as its values."""

    def __init__(self, width: int, rng: torch.Generator) -> None:
        super().__init__()
        self.query, self.key = Linear(width, width, rng), Linear(width, width, rng)

    def forward(self, h: Tensor, references: Tensor) -> Tensor:
        # The query map is applied to the keys instead, of which there are usually far fewer.
        keys = self.key(references) * h.shape[1] ** -0.5
        logits = linear(
            h, linear(keys, self.query.weight.T), keys @ self.query.get_parameter("bias")
        )
        return linear(logits.softmax(dim=1), references.T)
