"""AnomalyDAE (Fan et al. 2020), with an attribute autoencoder that can move between graphs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from gadmore_core.baselines import blocks, gcn
from gadmore_core.baselines.blocks import Operator, Schedule, Source, row_dots
from gadmore_core.numerics.adjacency import symmetrically_normalised
from gadmore_core.numerics.layers import Linear
from gadmore_core.settings import bounded

_WIDTH = 300
_BLOCK_ENTRIES = 2**18
_EPSILON = 1e-12


@dataclass(frozen=True, kw_only=True)
class AnomalyDaeSettings(Schedule):
    sampled_columns: int = bounded(256, 1, 1_000_000)  # in training; scoring takes them all


def _hidden(layer: Linear, x: Tensor) -> Tensor:
    return blocks.widened(x, layer.weight, layer.bias).relu_()


class DualAutoencoder(nn.Module):
    def __init__(self, rng: torch.Generator) -> None:
        super().__init__()
        self.embed = Linear(8, _WIDTH, rng)
        self.attend = blocks.GraphAttention(_WIDTH, 8, 1, rng)
        self.bias = nn.Parameter(torch.zeros(8))
        self.encode, self.decode = Linear(8, _WIDTH, rng), Linear(_WIDTH, 8, rng)

    def forward(self, x: Tensor, target: Operator, columns: Tensor) -> Tensor:
        """Each node's error. The links predicted to `columns` stand for those to all nodes."""
        z = self.attend(x, target, before=partial(_hidden, self.embed)) + self.bias
        others = z.index_select(0, columns)
        rows = z.split(max(1, _BLOCK_ENTRIES // len(columns)))
        predicted = (blocks.widened(block, others).sigmoid_() for block in rows)
        everywhere = torch.cat([row_dots(block, block) for block in predicted])
        on_edges = target.values * (target.values - 2 * target.dots(z, z).sigmoid())
        structure = (everywhere * (len(z) / len(columns))).index_add(0, target.ends[0], on_edges)
        decoded = blocks.by_blocks(lambda block: self.decode(_hidden(self.encode, block)), x)
        attributes = (x - decoded).square().sum(dim=1)
        return (torch.stack([structure, attributes]).relu() + _EPSILON).sqrt().mean(dim=0)


class AnomalyDae(blocks.Baseline[AnomalyDaeSettings, DualAutoencoder, tuple[Tensor, Operator]]):
    name = "anomalydae"
    default_settings = AnomalyDaeSettings(epochs=600, learning_rate=1e-4)
    inputs = gcn.INPUTS

    def new_network(self, rng: torch.Generator) -> DualAutoencoder:
        return DualAutoencoder(rng)

    def view(self, graph: Source) -> tuple[Tensor, Operator]:
        target = symmetrically_normalised(blocks.plus_identity(graph.adjacency))
        return graph.x, graph.operator(target)

    def losses(self, view: tuple[Tensor, Operator]) -> Iterator[Tensor]:
        shuffled = torch.randperm(len(view[0]), generator=self.noise, device=view[0].device)
        yield self.network(*view, shuffled[: self.settings.sampled_columns]).mean()

    def scores(self, view: tuple[Tensor, Operator]) -> Tensor:
        return self.network(*view, torch.arange(len(view[0]), device=view[0].device))
