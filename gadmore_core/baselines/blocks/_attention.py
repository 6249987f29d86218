"""Graph attention as one sparse product for each head, with no message stored for each edge."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from gadmore_core.baselines.blocks._operators import Operator
from gadmore_core.numerics.products import linear

_SLOPE = 0.2


class GraphAttention(nn.Module):
    def __init__(self, inputs: int, units: int, heads: int, rng: torch.Generator) -> None:
        super().__init__()

        def xavier_normal(*shape: int, fans: int) -> nn.Parameter:
            return nn.Parameter(torch.randn(shape, generator=rng) * (4 / fans) ** 0.5)

        self.weight = xavier_normal(heads, units, inputs, fans=inputs + units)
        self.attention = xavier_normal(2, heads, units, fans=units + 1)  # receiver, sender

    def forward(
        self, h: Tensor, edges: Operator, dropout: float = 0, rng: torch.Generator | None = None
    ) -> Tensor:
        """`[nodes, heads * units]`. Each row of `edges` needs an entry."""
        h = _dropped(h, dropout, rng)
        heads = len(self.weight)
        mapped = linear(h, self.weight.flatten(end_dim=1))
        # Folded into the weights, the attention vectors give both ends' terms in one product.
        folded = torch.einsum("ehu,hui->ehi", self.attention, self.weight).flatten(end_dim=1)
        as_receiver, as_sender = linear(h, folded).split(heads, dim=1)
        receiver, sender = edges.ends
        logits = as_receiver.index_select(0, receiver) + as_sender.index_select(0, sender)
        logits = functional.leaky_relu(logits, _SLOPE)
        highest = torch.segment_reduce(logits.detach(), "max", offsets=edges.starts, unsafe=True)
        weights = (logits - highest.index_select(0, receiver)).exp()
        totals = torch.zeros_like(as_receiver).index_add(0, receiver, weights)
        weights = _dropped(weights / totals.index_select(0, receiver), dropout, rng)
        return _WeightedSums.apply(weights, mapped, edges)


def _dropped(values: Tensor, share: float, rng: torch.Generator | None) -> Tensor:
    if share == 0:
        return values
    return values * torch.empty_like(values).bernoulli_(1 - share, generator=rng).div_(1 - share)


class _WeightedSums(torch.autograd.Function):
    """`weights` is `[entries, heads]`, and `mapped` is `[nodes, heads * units]`."""

    @staticmethod
    def forward(ctx: Any, weights: Tensor, mapped: Tensor, edges: Operator) -> Tensor:
        weights = weights.T.contiguous()
        heads = [head.contiguous() for head in mapped.chunk(len(weights), dim=1)]
        ctx.edges = edges
        ctx.save_for_backward(weights, *heads)
        return torch.cat([edges.with_values(w) @ u for w, u in zip(weights, heads, strict=True)], 1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        edges, (weights, *heads) = ctx.edges, ctx.saved_tensors
        places = edges.with_values(edges.values)
        for_weights, for_mapped = [], []
        for own, mapped, part in zip(weights, heads, gradient.chunk(len(heads), 1), strict=True):
            part = part.contiguous()
            for_weights.append(torch.sparse.sampled_addmm(places, part, mapped.T, beta=0).values())
            for_mapped.append(edges.transposed.with_values(own[edges.transposed_order]) @ part)
        return torch.stack(for_weights, dim=1), torch.cat(for_mapped, dim=1), None
