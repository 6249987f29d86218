"""The memory router: each node goes to the experts that remember something like it."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gadmore_core.numerics.products import linear, squared_norms
from gadmore_core.paper.geometry import nearest_distance
from gadmore_core.paper.model._settings import ModelSettings

# Qualities lie in [0, 1] and margins are at most 1, so any candidate takes an empty slot.
_EMPTY = -2.0


@dataclass(frozen=True)
class Routing:
    """The experts that each row goes to, and with what weight."""

    gates: Tensor  # [rows, num_experts], equation 6
    experts: Tensor  # [rows, top_k], the active set
    weights: Tensor  # [rows, top_k], the gates renormalised over the active set (equation 7)


class MemoryRouter(nn.Module):
    memories: Tensor  # [num_experts, bank_size, embedding width]
    qualities: Tensor  # [num_experts, bank_size]

    def __init__(self, embedding_width: int, settings: ModelSettings) -> None:
        super().__init__()
        self.settings = settings
        slots = (settings.num_experts, settings.bank_size)
        self.register_buffer("memories", torch.zeros(*slots, embedding_width))
        self.register_buffer("qualities", torch.full(slots, _EMPTY))

    @property
    def filled(self) -> Tensor:
        """`[num_experts, bank_size]`, true where a slot holds a memory."""
        return self.qualities > _EMPTY

    @torch.no_grad()
    def logits(self, h: Tensor, squared_norm: Tensor, curvatures: Sequence[Tensor]) -> Tensor:
        """Equation 8, `[rows, num_experts]`. An empty bank gives logit 0."""
        filled = self.filled
        if not filled.any():
            return h.new_zeros(len(h), len(curvatures))
        # Banks fill from the front, and a copy of the first memory changes no nearest distance.
        memories = self.memories.where(filled[:, :, None], self.memories[:, :1])
        dots = linear(h, memories.flatten(end_dim=1)).view(len(h), *filled.shape)
        k = torch.stack(list(curvatures))[:, None]
        memory_norms = squared_norms(memories).double()
        distances = nearest_distance(squared_norm.double(), dots.permute(1, 2, 0), memory_norms, k)
        return (-distances).to(h.dtype).where(filled[:, :1], 0).T

    def route(self, logits: Tensor) -> Routing:
        """Keep the top `top_k` experts of each row. Ties go to the lower-numbered expert."""
        # Experts first: torch sorts and normalises many short rows far more slowly.
        tempered = logits.T / self.settings.gate_temperature
        remaining, chosen = tempered.detach().clone(), []
        for _ in range(self.settings.top_k):
            chosen.append(remaining.max(dim=0, keepdim=True).indices)
            remaining.scatter_(0, chosen[-1], -torch.inf)
        experts = torch.cat(chosen)
        weights = tempered.gather(0, experts).softmax(dim=0)
        return Routing(tempered.softmax(dim=0).T, experts.T, weights.T)

    @torch.no_grad()
    def remember(self, expert: int, embeddings: Tensor, qualities: Tensor, margin: float) -> None:
        """Each embedding takes a free slot, or evicts the worst memory if better by `margin`."""
        kept = self.qualities[expert].cpu()  # so that no comparison waits for a GPU
        for embedding, quality in zip(embeddings, qualities.cpu(), strict=True):
            worst = int(kept.argmin())
            if quality > kept[worst] + margin:
                self.memories[expert, worst] = embedding
                kept[worst] = quality
        self.qualities[expert] = kept
