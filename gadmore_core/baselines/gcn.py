"""GCN (Kipf and Welling 2017), trained on the sources' labels."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from gadmore_core.baselines import blocks
from gadmore_core.baselines.blocks import Operator, Schedule, Source
from gadmore_core.numerics.adjacency import symmetrically_normalised

INPUTS = blocks.SvdColumns(8, follows_row_sum_option=True)


class Gcn(blocks.Baseline[Schedule, nn.ModuleList, tuple[Source, Operator]]):
    name = "gcn"
    default_settings = Schedule()
    uses_source_labels = True
    inputs = INPUTS

    def new_network(self, rng: torch.Generator) -> nn.ModuleList:
        return nn.ModuleList([blocks.GraphLayer(8, 256, rng), blocks.GraphLayer(256, 1, rng)])

    def view(self, graph: Source) -> tuple[Source, Operator]:
        return graph, graph.operator(
            symmetrically_normalised(blocks.plus_identity(graph.adjacency))
        )

    def losses(self, view: tuple[Source, Operator]) -> Iterator[Tensor]:
        yield functional.binary_cross_entropy_with_logits(self.scores(view), view[0].labels.float())

    def scores(self, view: tuple[Source, Operator]) -> Tensor:
        """Logits, which rank as the probabilities do but never saturate."""
        graph, operator = view
        first, last = (layer for layer in self.network if isinstance(layer, blocks.GraphLayer))
        return blocks.stacked(first, last, graph.x, operator)[:, 0]
