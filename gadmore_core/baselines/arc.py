"""ARC (Liu et al. 2024): reconstruct each node from a few that are known to be normal."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from data_contracts.errors import InvalidSettingError
from data_contracts.graph import Array
from gadmore_core.baselines import blocks
from gadmore_core.baselines.blocks import Schedule, Source
from gadmore_core.methods.interface import PreparedGraph
from gadmore_core.paper.model import Backbone, ReferenceAttention
from gadmore_core.settings import bounded

INPUTS = blocks.PcaHops(64)
BLOCK_ROWS = 2048


@dataclass(frozen=True, kw_only=True)
class ArcSettings(Schedule):
    width: int = bounded(1024, 1, 8192)


class InContextNetwork(nn.Module):
    def __init__(self, width: int, rng: torch.Generator) -> None:
        super().__init__()
        self.backbone = Backbone(INPUTS.width, width, rng)
        self.attention = ReferenceAttention(2 * width, rng)


class Arc(blocks.Baseline[ArcSettings, InContextNetwork, Source]):
    name = "arc-10shot"
    default_settings = ArcSettings(epochs=40, learning_rate=1e-5, weight_decay=5e-5)
    uses_source_labels = True
    takes_shots = True
    inputs = INPUTS

    def new_network(self, rng: torch.Generator) -> InContextNetwork:
        return InContextNetwork(self.settings.width, rng)

    def view(self, graph: Source) -> Source:
        return graph

    def losses(self, view: Source) -> Iterator[Tensor]:
        rows, (*_, num_context) = blocks.draw_episode(view.labels, self.rng)
        queries, context = self.network.backbone(view.x[rows]).tensor_split([-num_context])
        yield blocks.cosine_loss(queries, self.network.attention(queries, context))

    def scores(self, view: Source) -> Tensor:
        raise InvalidSettingError("ARC cannot score without nodes that are known to be normal")

    @torch.no_grad()
    def score_with_shots(self, graph: PreparedGraph, normal_nodes: Array) -> Array:
        hops, network = self.target_view(graph).x, self.network
        context = network.backbone(hops[normal_nodes])
        embeddings = map(network.backbone, hops.split(BLOCK_ROWS))
        errors = [(h - network.attention(h, context)).norm(dim=1) for h in embeddings]
        return torch.cat(errors).double().cpu().numpy()
