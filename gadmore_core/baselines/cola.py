"""CoLA (Liu et al. 2021): does a node match a small sample of its own surroundings?"""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from data_contracts.graph import Array
from gadmore_core.baselines import blocks, gcn
from gadmore_core.baselines.blocks import Schedule, Source
from gadmore_core.epochs import Epoch, EpochListener
from gadmore_core.numerics.adjacency import symmetrically_normalised, without_loops
from gadmore_core.numerics.compiled import compiled
from gadmore_core.settings import bounded

_WIDTH, _BATCH = 64, 300
_COMPANIONS, _ONE_STEP_TRIES, _TWO_STEP_TRIES = 3, 12, 20


@dataclass(frozen=True, kw_only=True)
class ColaSettings(Schedule):
    rounds: int = bounded(256, 1, 100_000)  # of scoring


class Surroundings(NamedTuple):
    x: Tensor
    links: sparse.csr_array  # without loops
    operator: sparse.csr_array


class Discriminator(nn.Module):
    def __init__(self, rng: torch.Generator) -> None:
        super().__init__()
        self.encoder = blocks.GraphLayer(8, _WIDTH, rng)
        self.bilinear, self.bias = blocks.xavier(_WIDTH, _WIDTH, rng), nn.Parameter(torch.zeros(1))

    def forward(self, x: Tensor, contexts: Tensor) -> Tensor:
        """Logits `[2, nodes]`: of each node with its own context, and with the previous node's."""
        context = self.encoder(contexts.flatten(end_dim=1)).view(len(x), -1, _WIDTH).mean(dim=1)
        pairs = torch.stack([context, context.roll(1, dims=0)])
        return blocks.row_dots(self.encoder(x) @ self.bilinear, pairs) + self.bias


class Cola(blocks.Baseline[ColaSettings, Discriminator, Surroundings]):
    name = "cola"
    default_settings = ColaSettings(epochs=100)
    inputs = gcn.INPUTS

    def new_network(self, rng: torch.Generator) -> Discriminator:
        return Discriminator(rng)

    def view(self, graph: Source) -> Surroundings:
        operator = blocks.plus_identity(symmetrically_normalised(graph.adjacency)).sorted_indices()
        return Surroundings(graph.x, without_loops(graph.adjacency), operator)

    def train(self, sources: list[Source], on_epoch: EpochListener) -> None:
        """The epoch with the lowest loss is kept."""
        best = (np.inf, self.network.state_dict())

        def keep_best(epoch: Epoch) -> None:
            nonlocal best
            if epoch.figures["loss/total"] < best[0]:
                best = (epoch.figures["loss/total"], copy.deepcopy(self.network.state_dict()))
            on_epoch(epoch)

        super().train(sources, keep_best)
        self.network.load_state_dict(best[1])

    def losses(self, view: Surroundings) -> Iterator[Tensor]:
        _, x, contexts = self._shuffled_round(view)
        borders = list(range(_BATCH, len(x) - 1, _BATCH))  # a last node alone has no negative
        for batch in zip(x.tensor_split(borders), contexts.tensor_split(borders), strict=True):
            own, foreign = self.network(*batch)
            yield functional.softplus(torch.cat([-own, foreign])).mean()

    def scores(self, view: Surroundings) -> Tensor:
        total = view.x.new_zeros(len(view.x))
        for _ in range(self.settings.rounds):
            order, x, contexts = self._shuffled_round(view)
            own, foreign = self.network(x, contexts).sigmoid()
            total[order] += foreign - own
        return total / self.settings.rounds

    def _shuffled_round(self, view: Surroundings) -> tuple[Tensor, Tensor, Tensor]:
        companions = draw_companions(view.links.indptr, view.links.indices, self.rng)
        operator, device = view.operator, view.x.device
        contexts = aggregated_contexts(
            companions, view.x.cpu().numpy(), operator.indptr, operator.indices, operator.data
        )
        order = self.rng.permutation(len(view.x))
        return (
            torch.tensor(order, device=device),
            view.x[order],
            torch.tensor(contexts[order], device=device),
        )


@compiled()
def draw_companions(starts: Array, neighbour: Array, rng: np.random.Generator) -> Array:
    """`[nodes, 3]`: distinct neighbours, then their neighbours, then repeats. -1 if isolated."""
    companions = np.full((len(starts) - 1, _COMPANIONS), -1)
    for node in np.flatnonzero(np.diff(starts)):
        own, found = companions[node], 0
        for attempt in range(_ONE_STEP_TRIES + _TWO_STEP_TRIES):
            other = node
            for _ in range(1 + (attempt >= _ONE_STEP_TRIES)):
                degree = starts[other + 1] - starts[other]
                other = neighbour[starts[other] + int(rng.random() * degree)]
            if other != node and other != own[0] and other != own[1]:
                own[found] = other
                found += 1
                if found == _COMPANIONS:
                    break
        for place in range(found, _COMPANIONS):
            own[place] = own[place - found]
    return companions


@compiled()
def aggregated_contexts(
    companions: Array, x: Array, starts: Array, column: Array, weight: Array
) -> Array:
    """`[nodes, 4, features]`: the operator's block times the features, the node's own as zeros."""
    contexts = np.zeros((len(x), _COMPANIONS + 1, x.shape[1]), dtype=np.float32)
    for node in np.flatnonzero(companions[:, 0] >= 0):
        for place in range(_COMPANIONS + 1):
            row = companions[node, place] if place < _COMPANIONS else node
            for other in companions[node]:
                entry = starts[row] + np.searchsorted(column[starts[row] : starts[row + 1]], other)
                if entry < starts[row + 1] and column[entry] == other:
                    for feature in range(x.shape[1]):
                        contexts[node, place, feature] += weight[entry] * x[other, feature]
    return contexts
