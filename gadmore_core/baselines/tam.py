"""TAM (Qiao and Pang 2023): an ensemble that makes neighbours alike, on truncated graphs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from data_contracts.graph import Array
from gadmore_core.baselines import blocks, gcn
from gadmore_core.baselines.blocks import Operator, Schedule, Source, row_dots, unit_rows
from gadmore_core.numerics.adjacency import symmetrically_normalised
from gadmore_core.numerics.products import linear
from gadmore_core.settings import bounded


@dataclass(frozen=True, kw_only=True)
class TamSettings(Schedule):
    chains: int = bounded(3, 1, 16)
    rounds: int = bounded(4, 1, 16)  # of truncation in each chain
    regularisation: float = bounded(1.0, 0.0, 1e3)


class Truncations(NamedTuple):
    x: Tensor
    operators: list[Operator]  # one for each network
    neighbour_mean: Operator  # of the whole graph, as is `adjacent`
    adjacent: Operator


def truncated(graph: sparse.csr_array, x: Array, rng: np.random.Generator) -> sparse.csr_array:
    """One round: each node draws a reach, and an edge beyond both of its ends' reach is removed."""
    entries = graph.tocoo()
    row, column = entries.coords
    length = np.linalg.norm(x[row] - x[column], axis=1)
    if not length.any():
        return graph
    mean, longest = length[length > 0].mean(), np.zeros(len(x))
    np.maximum.at(longest, row, length)
    reach = mean + rng.random(len(x)) * np.maximum(longest - mean, 0)
    kept = length <= np.maximum(reach[row], reach[column])
    return sparse.csr_array((entries.data[kept], (row[kept], column[kept])), graph.shape)


class AffinityNetwork(nn.Module):
    def __init__(self, rng: torch.Generator) -> None:
        super().__init__()
        self.first, self.second = blocks.GraphLayer(8, 256, rng), blocks.GraphLayer(256, 128, rng)
        self.projection = blocks.xavier(256, 128, rng)

    def forward(self, x: Tensor, operator: Operator) -> Tensor:
        return self.second(self.first(x, operator), operator)

    def likeness_to_strangers(self, z: Tensor, adjacent: Operator) -> Tensor:
        """Each node's mean cosine with the nodes not adjacent to it, after the projection."""
        # A square root of the projection's Gram matrix gives the same cosines at half the width.
        unit = unit_rows(linear(z, torch.linalg.cholesky(self.projection.T @ self.projection).T))
        strangers = (len(z) - adjacent.starts.diff()).clamp_min(1)
        return (unit @ unit.sum(dim=0) - row_dots(unit, adjacent @ unit)) / strangers


class Tam(blocks.Baseline[TamSettings, nn.ModuleList, Truncations]):
    name = "tam"
    default_settings = TamSettings(learning_rate=1e-5)
    inputs = gcn.INPUTS

    def new_network(self, rng: torch.Generator) -> nn.ModuleList:
        count = self.settings.chains * self.settings.rounds
        return nn.ModuleList(AffinityNetwork(rng) for _ in range(count))

    def view(self, graph: Source) -> Truncations:
        whole, x, operators = blocks.plus_identity(graph.adjacency), graph.x.cpu().numpy(), []
        for _ in range(self.settings.chains):
            current = whole
            for _ in range(self.settings.rounds):
                current = truncated(current, x, self.rng)
                operators.append(graph.operator(symmetrically_normalised(current)))
        neighbour_mean = graph.operator(blocks.row_normalised(whole))
        return Truncations(graph.x, operators, neighbour_mean, graph.operator(whole != 0))

    def losses(self, view: Truncations) -> Iterator[Tensor]:
        """Adam skips parameters without gradients, so each network is optimised on its own."""
        for network, operator in zip(self._networks(), view.operators, strict=True):
            z = network(view.x, operator)
            apart = network.likeness_to_strangers(z, view.adjacent).sum()
            together = blocks.local_affinity(z, view.neighbour_mean).sum()
            yield self.settings.regularisation * apart - together

    def scores(self, view: Truncations) -> Tensor:
        affinities = [
            blocks.local_affinity(network(view.x, operator), view.neighbour_mean)
            for network, operator in zip(self._networks(), view.operators, strict=True)
        ]
        return 1 - blocks.min_max(torch.stack(affinities).mean(dim=0))

    def _networks(self) -> list[AffinityNetwork]:
        return [network for network in self.network if isinstance(network, AffinityNetwork)]
