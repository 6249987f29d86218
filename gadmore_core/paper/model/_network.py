"""Backbone, router, experts and decoder, put together."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from gadmore_core.numerics.layers import Linear
from gadmore_core.numerics.products import squared_norms
from gadmore_core.paper.alignment import AlignmentSettings
from gadmore_core.paper.model._attention import ReferenceAttention
from gadmore_core.paper.model._backbone import Backbone
from gadmore_core.paper.model._expert import Expert
from gadmore_core.paper.model._mixture import ExpertShare, Mixture
from gadmore_core.paper.model._router import MemoryRouter, Routing
from gadmore_core.paper.model._settings import ModelSettings

# Entries of a scoring block's embeddings. With more, malloc maps fresh pages for each block.
_CPU_BLOCK_ENTRIES = 2**22
_GPU_BLOCK_ENTRIES = 2**26
_MIN_ROW_ENTRIES = 256  # stands for a row's input and scalars, however narrow the network
_REFERENCES = 2048


@dataclass(frozen=True)
class Noise:
    """All the randomness of one training pass."""

    gumbel: Tensor  # [rows, num_experts], added to the logits
    dropout: Tensor  # [num_experts, 2, weights per layer]: 0, or the factor that keeps the mean


@dataclass(frozen=True)
class Reconstruction:
    """The result of one pass through the network, for some rows."""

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
        routing = self._route(h, squared_norm, noise)
        shares = list(self._mixture(noise).shares(h, squared_norm, routing))
        return Reconstruction(h, _add_shares(torch.zeros_like(h), shares), routing, shares)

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
            return self.map_blocks(hops, partial(self._error, self._mixture()))
        drawn = torch.randperm(len(hops), generator=torch.Generator().manual_seed(0))
        references = self.backbone(hops[drawn[:_REFERENCES]].to(self.device))

        def error(block: Tensor) -> Tensor:
            h = self.backbone(block)
            return (attention(h, references) - h).norm(dim=1)

        return self.map_blocks(hops, error)

    @torch.inference_mode()
    def map_blocks(self, hops: Tensor, per_row: Callable[[Tensor], Tensor]) -> Tensor:
        blocks = hops.split(self._block_rows)
        return torch.cat([per_row(block.to(self.device)) for block in blocks]).cpu()

    def backbone_norm(self, hops: Tensor) -> Tensor:
        return self.backbone(hops).norm(dim=1)

    def expert_weights(self, hops: Tensor) -> Tensor:
        """`[rows, num_experts]`: the weight that each row gives each expert."""
        weights = hops.new_zeros(len(hops), len(self.experts))
        for expert, share in enumerate(self(hops).shares):
            weights[share.rows, expert] = share.weights
        return weights

    @property
    def _block_rows(self) -> int:
        entries = _CPU_BLOCK_ENTRIES if self.device.type == "cpu" else _GPU_BLOCK_ENTRIES
        compared = self.router.qualities.numel() if self.attention is None else _REFERENCES
        codes = self.settings.top_k * self.settings.expert_width
        return entries // max(self.router.memories.shape[-1], compared, codes, _MIN_ROW_ENTRIES)

    def _route(self, h: Tensor, squared_norm: Tensor, noise: Noise | None = None) -> Routing:
        if self.gate is None:
            logits = self.router.logits(h, squared_norm, self.curvatures)
        else:
            logits = self.gate(h)
        return self.router.route(logits if noise is None else logits + noise.gumbel)

    def _mixture(self, noise: Noise | None = None) -> Mixture:
        matrices = [
            expert(None if noise is None else noise.dropout[index])
            for index, expert in enumerate(self.experts)
        ]
        return Mixture(matrices, self.curvatures)

    def _error(self, mixture: Mixture, hops: Tensor) -> Tensor:
        h = self.backbone(hops)
        squared_norm = squared_norms(h)
        shares = mixture.shares(h, squared_norm, self._route(h, squared_norm))
        return torch.linalg.vector_norm(_add_shares(h.neg_(), shares), dim=1)


def _add_shares(total: Tensor, shares: Iterable[ExpertShare]) -> Tensor:
    for share in shares:
        total.index_add_(0, share.rows, share.weighted_output)
    return total
