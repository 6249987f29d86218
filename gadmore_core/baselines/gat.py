"""GAT (Veličković et al. 2018), trained on the sources' labels."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from gadmore_core.baselines import blocks, gcn
from gadmore_core.baselines.blocks import Operator, Schedule, Source

_HEADS, _UNITS, _DROPOUT = 8, 64, 0.2


class Gat(blocks.Baseline[Schedule, nn.ModuleList, tuple[Source, Operator]]):
    name = "gat"
    default_settings = Schedule()
    uses_source_labels = True
    inputs = gcn.INPUTS

    def new_network(self, rng: torch.Generator) -> nn.ModuleList:
        shapes = ((8, _UNITS, _HEADS), (_HEADS * _UNITS, _UNITS, _HEADS), (_HEADS * _UNITS, 1, 1))
        return nn.ModuleList(blocks.GraphAttention(*shape, rng) for shape in shapes)

    def view(self, graph: Source) -> tuple[Source, Operator]:
        return graph, graph.operator(blocks.with_one_loop(graph.adjacency))

    def losses(self, view: tuple[Source, Operator]) -> Iterator[Tensor]:
        logits = self.scores(view, _DROPOUT)
        yield functional.binary_cross_entropy_with_logits(logits, view[0].labels.float())

    def scores(self, view: tuple[Source, Operator], dropout: float = 0) -> Tensor:
        (h, _, _), edges = view
        first, *later = self.network
        h = first(h, edges, dropout, self.noise)
        for layer in later:
            h = layer(h, edges, dropout, self.noise, before=functional.elu)
        return h[:, 0]
