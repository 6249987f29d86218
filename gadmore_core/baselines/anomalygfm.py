"""AnomalyGFM (Qiao et al. 2025): residuals against neighbours, aligned with two prototypes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from data_contracts.graph import Array
from gadmore_core.baselines import blocks
from gadmore_core.baselines.blocks import Operator, Schedule, Source, unit_rows
from gadmore_core.methods.interface import PreparedGraph
from gadmore_core.numerics.adjacency import symmetrically_normalised, without_loops
from gadmore_core.numerics.layers import Linear
from gadmore_core.settings import bounded

_WIDTH, _TRAINED_SHARE, _NORMAL_WEIGHT = 300, 0.3, 0.1
_TUNING = Schedule(epochs=15, learning_rate=1e-4)


@dataclass(frozen=True, kw_only=True)
class AnomalyGfmSettings(Schedule):
    beta: float = bounded(6.0, 0.0, 1e3)  # the weight of the normal prototype in a score
    few_shot_beta: float = bounded(0.5, 0.0, 1e3)
    tuning: Schedule = _TUNING


class Sample(NamedTuple):
    """`rows` are a source's nodes that are trained on, or all of a target's."""

    graph: Source
    rows: Tensor
    operator: Operator
    # Only the rows and their neighbours need an embedding. These are the rows first, then the rest.
    to_embedded: Operator  # [embedded, nodes]
    neighbour_mean: Operator  # [rows, embedded]


class PrototypeNetwork(nn.Module):
    draws: Tensor  # [2, width], the Gaussian pair that every target is scored with

    def __init__(self, rng: torch.Generator) -> None:
        super().__init__()
        self.first = blocks.GraphLayer(8, _WIDTH, rng)
        self.second = blocks.GraphLayer(_WIDTH, _WIDTH, rng)
        self.normal, self.anomalous = (Linear(_WIDTH, _WIDTH, rng, bias=False) for _ in range(2))
        self.readout = Linear(_WIDTH, 1, rng, bias=False)
        self.register_buffer("draws", torch.randn(2, _WIDTH, generator=rng))

    def forward(self, view: Sample) -> tuple[Tensor, Tensor]:
        """The rows' embeddings, and their residuals."""
        hidden = blocks.by_blocks(self.first, view.operator @ view.graph.x)
        z = blocks.by_blocks(self.second, view.to_embedded @ hidden)
        own = z[: len(view.rows)]
        return own, own - view.neighbour_mean @ z

    def prototypes(self, draws: Tensor) -> tuple[Tensor, Tensor]:
        return self.normal(draws[:1])[0].relu(), self.anomalous(draws[1:])[0].relu()


def prototype_scores(residuals: Tensor, normal: Tensor, anomalous: Tensor, beta: float) -> Tensor:
    """Higher for residuals near the `anomalous` prototype, and far from the `normal` one."""
    unit = unit_rows(residuals)
    return (unit @ unit_rows(anomalous)).exp() + beta * (-unit @ unit_rows(normal)).exp()


class AnomalyGfm(blocks.Baseline[AnomalyGfmSettings, PrototypeNetwork, Sample]):
    name = "anomalygfm"
    default_settings = AnomalyGfmSettings(epochs=301, learning_rate=1e-4)
    uses_source_labels = True
    inputs = blocks.SvdColumns(8, standardised=False)

    def new_network(self, rng: torch.Generator) -> PrototypeNetwork:
        return PrototypeNetwork(rng)

    def view(self, graph: Source) -> Sample:
        rows, labels = np.arange(len(graph.x)), graph.labels.cpu().numpy()
        if len(labels):  # the same share of each class, so that neither is missing
            classes = (self.rng.permutation(rows[labels == value]) for value in (False, True))
            rows = np.concatenate(
                [own[: int(np.ceil(_TRAINED_SHARE * len(own)))] for own in classes]
            )
        operator = blocks.plus_identity(symmetrically_normalised(graph.adjacency))
        neighbour_mean = blocks.row_normalised(without_loops(graph.adjacency))[rows]
        embedded = np.concatenate([rows, np.setdiff1d(neighbour_mean.indices, rows)])
        matrices = (operator, operator[embedded], neighbour_mean[:, embedded])
        trained = torch.tensor(rows, device=graph.x.device)
        return Sample(graph, trained, *map(graph.operator, matrices))

    def losses(self, view: Sample) -> Iterator[Tensor]:
        network, labels = self.network, view.graph.labels[view.rows]
        z, residuals = network(view)
        draws = torch.empty_like(network.draws).normal_(generator=self.noise)
        goals = torch.stack(network.prototypes(draws)).index_select(0, labels.long())
        distances = (residuals - goals).norm(dim=1)
        logits = network.readout(z)[:, 0]
        classification = functional.binary_cross_entropy_with_logits(logits, labels.float())
        yield classification + distances[labels].mean() + _NORMAL_WEIGHT * distances[~labels].mean()

    def scores(self, view: Sample) -> Tensor:
        prototypes = self.network.prototypes(self.network.draws)
        return prototype_scores(self.network(view)[1], *prototypes, self.settings.beta)


class AnomalyGfmFewShot(AnomalyGfm):
    """The same trained model, with an adapter that moves the normal prototype to the shots."""

    name = "anomalygfm-10shot"
    takes_shots = True

    def score_with_shots(self, graph: PreparedGraph, normal_nodes: Array) -> Array:
        with torch.no_grad():
            residuals = self.network(self.target_view(graph))[1]
            normal, anomalous = self.network.prototypes(self.network.draws)
        adapted = self.adapted(normal, residuals[normal_nodes])
        scores = prototype_scores(residuals, adapted, anomalous, self.settings.few_shot_beta)
        return scores.double().cpu().numpy()

    def adapted(self, prototype: Tensor, shots: Tensor) -> Tensor:
        rng = torch.Generator().manual_seed(self.seed + 1)
        layer = Linear(_WIDTH, _WIDTH, rng).to(shots.device)
        token = nn.Parameter(blocks.xavier(1, _WIDTH, rng).to(shots.device))

        def moved() -> Tensor:
            return prototype + layer(prototype[None]).relu() + token

        def distance(residuals: Tensor) -> Iterator[Tensor]:
            yield (residuals - moved()).norm(dim=1).mean()

        parameters = [*layer.parameters(), token]
        self.descend(parameters, [shots], distance, self.settings.tuning, lambda _: None)
        return moved().detach()[0]
