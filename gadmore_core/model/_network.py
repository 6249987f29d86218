"""Backbone, router, experts and decoder, put together."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gadmore_core.alignment import AlignmentSettings
from gadmore_core.layers import Linear
from gadmore_core.model._backbone import Backbone
from gadmore_core.model._expert import Expert
from gadmore_core.model._router import MemoryRouter, Routing
from gadmore_core.model._settings import ModelSettings
from gadmore_core.products import squared_norms

_CPU_SCORING_ROWS = 2048
_GPU_SCORING_ROWS = 16384


@dataclass(frozen=True)
class Noise:
    """All the randomness of one training pass."""

    gumbel: Tensor  # [rows, num_experts], added to the logits
    dropout: Tensor  # [num_experts, 2, weights per layer]: 0, or the factor that keeps the mean


@dataclass(frozen=True)
class ExpertShare:
    """One expert's part in a reconstruction."""

    rows: Tensor  # [routed], the rows that it received
    weights: Tensor  # [routed]
    weighted_output: Tensor  # [routed, embedding width]


@dataclass(frozen=True)
class Reconstruction:
    embedding: Tensor  # [rows, embedding width], the paper's h
    output: Tensor  # [rows, embedding width], equation 7
    routing: Routing
    shares: list[ExpertShare]


class Network(nn.Module):
    def __init__(
        self, alignment: AlignmentSettings, settings: ModelSettings, rng: torch.Generator
    ) -> None:
        super().__init__()
        self.settings = settings
        embedding_width = alignment.num_hops * settings.width
        self.backbone = Backbone(alignment.num_columns, settings.width, rng)
        self.experts = nn.ModuleList(
            Expert(embedding_width, settings.expert_width, curvature, rng)
            for curvature in settings.initial_curvatures
        )
        self.router = MemoryRouter(embedding_width, settings)
        self.feature_decoder = Linear(embedding_width, alignment.num_columns, rng)

    @property
    def device(self) -> torch.device:
        return self.router.memories.device

    @property
    def curvatures(self) -> list[Tensor]:
        return [expert.get_parameter("manifold.k") for expert in self.experts]

    def forward(self, hops: Tensor, noise: Noise | None = None) -> Reconstruction:
        """Embed and reconstruct `[rows, num_hops + 1, num_columns]`. Training passes `noise`."""
        h = self.backbone(hops)
        squared_norm = squared_norms(h)
        logits = self.router.logits(h, squared_norm, self.curvatures)
        routing = self.router.route(logits if noise is None else logits + noise.gumbel)

        # Grouped by expert, each expert reads only its own rows, and all are gathered at once.
        assigned = routing.experts.flatten()
        order = assigned.argsort(stable=True)
        sizes = assigned.bincount(minlength=len(self.experts)).tolist()
        all_rows = order // self.settings.top_k
        rows, weights = all_rows.split(sizes), routing.weights.flatten()[order].split(sizes)
        inputs = h.index_select(0, all_rows).split(sizes)
        input_norms = squared_norm.index_select(0, all_rows).split(sizes)

        output, shares = torch.zeros_like(h), []
        for index, expert in enumerate(self.experts):
            dropout = None if noise is None else noise.dropout[index]
            weighted = expert(inputs[index], input_norms[index], weights[index], dropout)
            output.index_add_(0, rows[index], weighted)
            shares.append(ExpertShare(rows[index], weights[index], weighted))
        return Reconstruction(h, output, routing, shares)

    def draw_noise(self, num_rows: int, rng: torch.Generator) -> Noise:
        like, num_experts = self.router.memories, len(self.experts)
        exponential = like.new_empty(num_rows, num_experts).exponential_(generator=rng)
        gumbel = -exponential.clamp_min(torch.finfo(like.dtype).tiny).log()
        keep = 1 - self.settings.weight_dropout
        dropout = like.new_empty(num_experts, 2, like.shape[-1] * self.settings.expert_width)
        return Noise(gumbel, dropout.bernoulli_(keep, generator=rng).div_(keep))

    @torch.inference_mode()
    def score(self, hops: Tensor) -> Tensor:
        """Equation 20, one score per row on the CPU. Higher is more anomalous."""
        block_rows = _CPU_SCORING_ROWS if self.device.type == "cpu" else _GPU_SCORING_ROWS
        scores = []
        for block in hops.split(block_rows):
            result = self(block.to(self.device))
            scores.append(torch.linalg.vector_norm(result.output.sub_(result.embedding), dim=1))
        return torch.cat(scores).cpu()
