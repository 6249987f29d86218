"""Graph attention as one sparse product for each head, with no message stored for each edge."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from gadmore_core.baselines.blocks._operators import Operator
from gadmore_core.baselines.blocks._rows import by_blocks, dropped, widened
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
        self,
        h: Tensor,
        edges: Operator,
        dropout: float = 0,
        rng: torch.Generator | None = None,
        before: Callable[[Tensor], Tensor] = lambda rows: rows,
    ) -> Tensor:
        """`[nodes, heads * units]` for the input `before(h)`. Each row of `edges` needs an entry.

        `before` acts on each row alone, so it runs in the same blocks as this layer's own map.
        """
        heads, units, inputs = self.weight.shape
        # Folded into the weights, the attention vectors give both ends' terms in one product.
        folded = torch.einsum("ehu,hui->ehi", self.attention, self.weight).flatten(end_dim=1)

        def attended(terms: Tensor, messages: list[Tensor]) -> list[Tensor]:
            by_head = zip(*terms.T.contiguous().chunk(2), messages, strict=True)
            return [
                edges.weighted(dropped(_edge_softmax(receiver, sender, edges), dropout, rng), own)
                for receiver, sender, own in by_head
            ]

        if inputs < units:  # It is cheaper to add up the narrow inputs, and map their sums.
            h = dropped(before(h), dropout, rng)
            sums = attended(linear(h, folded), [h] * heads)
            return torch.cat(list(map(widened, sums, self.weight)), dim=1)
        maps = torch.cat([self.weight.flatten(end_dim=1), folded])
        mapped = by_blocks(lambda rows: linear(dropped(before(rows), dropout, rng), maps), h)
        *messages, terms = mapped.split([units] * heads + [len(folded)], dim=1)
        return torch.cat(attended(terms, messages), dim=1)


def _edge_softmax(as_receiver: Tensor, as_sender: Tensor, edges: Operator) -> Tensor:
    """One head's weight for each entry of `edges`, from each node's two terms."""
    receiver, sender = edges.ends
    logits = as_receiver.index_select(0, receiver) + as_sender.index_select(0, sender)
    logits = functional.leaky_relu(logits, _SLOPE)
    highest = torch.segment_reduce(logits.detach(), "max", offsets=edges.starts, unsafe=True)
    weights = (logits - highest.index_select(0, receiver)).exp_()
    totals = torch.zeros_like(as_receiver).index_add(0, receiver, weights)
    return weights * totals.reciprocal().index_select(0, receiver)
