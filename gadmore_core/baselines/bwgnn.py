"""BWGNN (Tang et al. 2022): Beta wavelet filters, trained on the sources' labels."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from gadmore_core.baselines import blocks
from gadmore_core.baselines.blocks import Operator, Schedule, Source
from gadmore_core.numerics.adjacency import symmetrically_normalised
from gadmore_core.numerics.layers import Linear

INPUTS = blocks.SvdColumns(10)
_WIDTH = 64


def wavelets(h: Tensor, operator: Operator) -> list[Tensor]:
    """The three Beta filters of order 2, with the Laplacian `I - operator`."""
    once = h - operator @ h
    twice = 0.75 * (once - operator @ once)
    return [3 * (h - once) + twice, 3 * once - 2 * twice, twice]


class WaveletNetwork(nn.Module):
    def __init__(self, rng: torch.Generator) -> None:
        super().__init__()
        self.first, self.second = Linear(INPUTS.width, _WIDTH, rng), Linear(_WIDTH, _WIDTH, rng)
        self.mix, self.last = Linear(3 * _WIDTH, _WIDTH, rng), Linear(_WIDTH, 2, rng)

    def forward(self, graph: Source, operator: Operator) -> Tensor:
        """The log odds of an anomaly: the difference of the two classes' logits."""
        h = self.second(self.first(graph.x).relu()).relu()
        logits = self.last(self.mix(torch.cat(wavelets(h, operator), dim=1)).relu())
        return logits[:, 1] - logits[:, 0]

    def losses(self, view: tuple[Source, Operator]) -> Iterator[Tensor]:
        """Cross-entropy in which the two classes weigh the same in total."""
        log_odds, labels = self(*view), view[0].labels
        missed, false = (
            functional.softplus(-log_odds[labels]),
            functional.softplus(log_odds[~labels]),
        )
        yield (missed.mean() + false.mean()) / 2


def wavelet_view(graph: Source) -> tuple[Source, Operator]:
    """The graph, with the normalised adjacency that the wavelet filters are built from."""
    return graph, graph.operator(symmetrically_normalised(blocks.with_one_loop(graph.adjacency)))


class Bwgnn(blocks.Baseline[Schedule, WaveletNetwork, tuple[Source, Operator]]):
    name = "bwgnn"
    default_settings = Schedule(epochs=100, learning_rate=0.01)
    uses_source_labels = True
    inputs = INPUTS

    def new_network(self, rng: torch.Generator) -> WaveletNetwork:
        return WaveletNetwork(rng)

    def view(self, graph: Source) -> tuple[Source, Operator]:
        return wavelet_view(graph)

    def losses(self, view: tuple[Source, Operator]) -> Iterator[Tensor]:
        return self.network.losses(view)

    def scores(self, view: tuple[Source, Operator]) -> Tensor:
        return self.network(*view)
