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
from gadmore_core.baselines.blocks import Operator, Schedule, Source
from gadmore_core.numerics.adjacency import symmetrically_normalised
from gadmore_core.numerics.gradients import with_gradients
from gadmore_core.settings import bounded


@dataclass(frozen=True, kw_only=True)
class TamSettings(Schedule):
    chains: int = bounded(3, 1, 16)
    rounds: int = bounded(4, 1, 16)  # of truncation in each chain
    regularisation: float = bounded(1.0, 0.0, 1e3)


class Truncations(NamedTuple):
    x: Tensor
    operators: list[Operator]  # one for each network
    neighbour_mean: Operator  # of the whole graph, as are the rest
    stranger_weight: Tensor  # [nodes], one over the number of nodes that are not adjacent
    # The weight of each adjacent pair in the loss, from both of its ends.
    as_neighbours: Operator
    as_strangers: Operator

    def stranger_sums(self, rows: Tensor) -> Tensor:
        """The product with the weights of the pairs that are not adjacent, as all less the rest."""
        weight = self.stranger_weight
        ends = torch.stack([weight, torch.ones_like(weight)])
        return (self.as_strangers @ rows).addmm_(ends.flip(0).T, ends @ rows, beta=-1)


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
        return blocks.stacked(self.first, self.second, x, operator)

    def loss(self, z: Tensor, view: Truncations, regularisation: float) -> Tensor:
        """The sum of the nodes' mean projected cosines with strangers, less their affinities."""
        with torch.no_grad():
            gram = self.projection.T @ self.projection
            apart, for_z = blocks.cosine_total(z, view.stranger_sums, gram)
            # If u = z Pᵀ, then dz = du P. Here du lies in P's range, so it follows from dz.
            for_projection = self.projection @ torch.linalg.solve(gram, for_z.T @ z)
            together, closer = blocks.cosine_total(z, view.as_neighbours.__matmul__)
            for_z = closer.sub_(for_z, alpha=regularisation)
        gradients = (z, for_z), (self.projection, -regularisation * for_projection)
        return -with_gradients(together - regularisation * apart, *gradients)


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
        neighbour_mean = blocks.row_normalised(whole)
        weight = 1 / np.maximum(len(x) - np.diff(whole.indptr), 1, dtype=np.float32)
        pairs = (neighbour_mean, sparse.csr_array((whole != 0) * weight[:, None]))
        return Truncations(
            graph.x,
            operators,
            graph.operator(neighbour_mean),
            torch.tensor(weight, device=graph.x.device),
            *(graph.operator(one_way + one_way.T) for one_way in pairs),
        )

    def losses(self, view: Truncations) -> Iterator[Tensor]:
        """Adam skips parameters without gradients, so each network is optimised on its own."""
        for network, operator in zip(self._networks(), view.operators, strict=True):
            yield network.loss(network(view.x, operator), view, self.settings.regularisation)

    def scores(self, view: Truncations) -> Tensor:
        affinities = [
            blocks.local_affinity(network(view.x, operator), view.neighbour_mean)
            for network, operator in zip(self._networks(), view.operators, strict=True)
        ]
        return 1 - blocks.min_max(torch.stack(affinities).mean(dim=0))

    def _networks(self) -> list[AffinityNetwork]:
        return [network for network in self.network if isinstance(network, AffinityNetwork)]
