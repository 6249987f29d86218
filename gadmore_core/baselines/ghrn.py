"""GHRN (Gao et al. 2023): BWGNN, after pruning edges that likely join the two classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from data_contracts.graph import Array
from gadmore_core.baselines import blocks, bwgnn
from gadmore_core.baselines.blocks import Operator, Schedule, Source
from gadmore_core.epochs import EpochListener
from gadmore_core.settings import bounded


@dataclass(frozen=True, kw_only=True)
class GhrnSettings(Schedule):
    pruned_share: float = bounded(0.015, 0.0, 1.0)
    prune_by_features: bool = False  # GADBench's variant, which needs no first stage


def pruned(adjacency: sparse.csr_array, high_pass: Array, share: float) -> sparse.csr_array:
    """Without the entries whose ends' signals agree least. An edge's two entries go together."""
    looped = blocks.with_one_loop(adjacency)
    row, column = sparse.triu(looped).coords
    order = (high_pass[row] * high_pass[column]).sum(axis=1).argsort(kind="stable")
    kept = order[np.where(row == column, 1, 2)[order].cumsum() > int(share * looped.nnz)]
    upper = sparse.csr_array((np.ones(len(kept)), (row[kept], column[kept])), looped.shape)
    return blocks.with_one_loop((upper + upper.T).astype(np.float32))


class TwoStages(nn.Module):
    def __init__(self, rng: torch.Generator) -> None:
        super().__init__()
        self.first, self.second = bwgnn.WaveletNetwork(rng), bwgnn.WaveletNetwork(rng)


class Ghrn(blocks.Baseline[GhrnSettings, TwoStages, tuple[Source, Operator]]):
    name = "ghrn"
    default_settings = GhrnSettings(epochs=100, learning_rate=0.01)
    uses_source_labels = True
    inputs = bwgnn.INPUTS

    def new_network(self, rng: torch.Generator) -> TwoStages:
        return TwoStages(rng)

    def train(self, sources: list[Source], on_epoch: EpochListener) -> None:
        if not self.settings.prune_by_features:
            first, views = self.network.first, list(map(bwgnn.wavelet_view, sources))
            on_first, on_epoch = blocks.in_stages(on_epoch, self.settings, self.settings)
            self.descend(first.parameters(), views, first.losses, self.settings, on_first, "first")
        super().train(sources, on_epoch)

    @torch.no_grad()
    def view(self, graph: Source) -> tuple[Source, Operator]:
        """The graph as pruned by the first stage's predictions, and never by its labels."""
        _, operator = bwgnn.wavelet_view(graph)
        signal = graph.x
        if not self.settings.prune_by_features:
            anomalous = self.network.first(graph, operator).sigmoid()
            signal = torch.stack([1 - anomalous, anomalous], dim=1)
        high_pass = (signal - operator @ signal).cpu().numpy()
        adjacency = pruned(graph.adjacency, high_pass, self.settings.pruned_share)
        return bwgnn.wavelet_view(graph._replace(adjacency=adjacency))

    def losses(self, view: tuple[Source, Operator]) -> Iterator[Tensor]:
        return self.network.second.losses(view)

    def scores(self, view: tuple[Source, Operator]) -> Tensor:
        return self.network.second(*view)
