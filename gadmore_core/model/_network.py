"""Backbone, router, experts and decoder, put together."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gadmore_core.alignment import AlignmentSettings
from gadmore_core.layers import Linear
from gadmore_core.model._attention import ReferenceAttention
from gadmore_core.model._backbone import Backbone
from gadmore_core.model._expert import Expert
from gadmore_core.model._router import MemoryRouter, Routing
from gadmore_core.model._settings import ModelSettings
from gadmore_core.products import squared_norms

_CPU_SCORING_ROWS = 2048
_GPU_SCORING_ROWS = 16384
_REFERENCES = 2048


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
    routing: Routing | None  # there is none without experts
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
            for curvature in ([] if settings.attention_scorer else settings.initial_curvatures)
        )
        self.router = MemoryRouter(embedding_width, settings)
        self.feature_decoder = Linear(embedding_width, alignment.num_columns, rng)
        self.gate = (
            Linear(embedding_width, settings.num_experts, rng) if settings.linear_router else None
        )
        self.attention = (
            ReferenceAttention(embedding_width, rng) if settings.attention_scorer else None
        )

    @property
    def device(self) -> torch.device:
        return self.router.memories.device

    @property
    def curvatures(self) -> list[Tensor]:
        return [expert.get_parameter("manifold.k") for expert in self.experts]

    def forward(self, hops: Tensor, noise: Noise | None = None) -> Reconstruction:
        """Embed and reconstruct `[rows, num_hops + 1, num_columns]`. Training passes `noise`."""
        h = self.backbone(hops)
        if self.attention is not None:
            return Reconstruction(h, self.attention(h, h), None, [])
        squared_norm = squared_norms(h)
        if self.gate is None:
            logits = self.router.logits(h, squared_norm, self.curvatures)
        else:
            logits = self.gate(h)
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
        attention = self.attention
        if attention is None:
            return self.map_blocks(hops, self._error)
        drawn = torch.randperm(len(hops), generator=torch.Generator().manual_seed(0))
        references = self.backbone(hops[drawn[:_REFERENCES]].to(self.device))

        def error(block: Tensor) -> Tensor:
            h = self.backbone(block)
            return (attention(h, references) - h).norm(dim=1)

        return self.map_blocks(hops, error)

    @torch.inference_mode()
    def map_blocks(self, hops: Tensor, per_row: Callable[[Tensor], Tensor]) -> Tensor:
        block_rows = _CPU_SCORING_ROWS if self.device.type == "cpu" else _GPU_SCORING_ROWS
        return torch.cat([per_row(block.to(self.device)) for block in hops.split(block_rows)]).cpu()

    def backbone_norm(self, hops: Tensor) -> Tensor:
        return self.backbone(hops).norm(dim=1)

    def expert_weights(self, hops: Tensor) -> Tensor:
        """`[rows, num_experts]`: the weight that each row gives each expert."""
        weights = hops.new_zeros(len(hops), len(self.experts))
        for expert, share in enumerate(self(hops).shares):
            weights[share.rows, expert] = share.weights
        return weights

    def _error(self, hops: Tensor) -> Tensor:
        result = self(hops)
        return torch.linalg.vector_norm(result.output.sub_(result.embedding), dim=1)
