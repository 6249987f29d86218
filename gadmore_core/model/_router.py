"""The memory router: each node goes to the experts that remember something like it."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gadmore_core.geometry import nearest_distance
from gadmore_core.model._settings import ModelSettings
from gadmore_core.products import linear, squared_norms

# Qualities lie in [0, 1] and margins are at most 1, so any candidate takes an empty slot.
_EMPTY = -2.0


@dataclass(frozen=True)
class Routing:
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
        logits = h.new_zeros(len(h), len(curvatures))
        filled = self.filled
        counts = filled.sum(dim=1).tolist()
        if not any(counts):
            return logits
        memories = self.memories[filled]
        dots = linear(h, memories).split(counts, dim=1)
        memory_norms = squared_norms(memories).double().split(counts)
        for expert, k in enumerate(curvatures):
            if counts[expert]:
                logits[:, expert] = -nearest_distance(
                    squared_norm.double(), dots[expert], memory_norms[expert], k
                )
        return logits

    def route(self, logits: Tensor) -> Routing:
        """Keep the top `top_k` experts of each row. Ties go to the lower-numbered expert."""
        tempered = logits / self.settings.gate_temperature
        best, experts = tempered.sort(dim=1, descending=True, stable=True)
        top_k = self.settings.top_k
        return Routing(tempered.softmax(dim=1), experts[:, :top_k], best[:, :top_k].softmax(dim=1))

    @torch.no_grad()
    def remember(self, expert: int, embeddings: Tensor, qualities: Tensor, margin: float) -> None:
        """Each embedding takes a free slot, or evicts the worst memory if better by `margin`."""
        for embedding, quality in zip(embeddings, qualities, strict=True):
            worst = self.qualities[expert].argmin()
            if quality > self.qualities[expert, worst] + margin:
                self.memories[expert, worst] = embedding
                self.qualities[expert, worst] = quality
