"""UNPrompt (Niu et al. 2025): a normal node's embedding is predictable from its neighbours'."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gadmore_core.baselines import blocks
from gadmore_core.baselines.blocks import Operator, Schedule, Source, row_dots, unit_rows
from gadmore_core.epochs import EpochListener
from gadmore_core.numerics.adjacency import without_loops
from gadmore_core.numerics.gradients import with_gradients
from gadmore_core.numerics.layers import Linear
from gadmore_core.numerics.products import linear
from gadmore_core.settings import bounded

_WIDTH, _PROMPTS = 128, 10
_FEATURE_DROP, _EDGE_DROP, _TEMPERATURE = 0.3, 0.2, 0.5
_STRIP_ROWS = 256
_PRETRAINING = Schedule(weight_decay=1e-5)


@dataclass(frozen=True, kw_only=True)
class UnPromptSettings(Schedule):
    pretraining: Schedule = _PRETRAINING
    contrasted_rows: int = bounded(2048, 2, 1_000_000)  # drawn at each step, in place of all
    normalise_second_view: bool = False  # the release does not, apparently by mistake


class Neighbourhoods(NamedTuple):
    graph: Source
    looped: Operator  # not normalised
    with_self: Operator
    neighbours: Operator


def contrastive_loss(u: Tensor, v: Tensor) -> Tensor:
    """Each row against its other view, among all the other rows of both views."""
    both = unit_rows(torch.cat([u, v])) * _TEMPERATURE**-0.5
    points = both.detach()
    partners, totals = points.roll(len(u), dims=0), points.new_zeros(len(points))
    # The likenesses are symmetric, so only those above the diagonal are computed, in strips.
    strips = []
    for start in range(0, len(points), _STRIP_ROWS):
        own, later = slice(start, start + _STRIP_ROWS), slice(start, None)
        likeness = linear(points[own], points[later]).exp_().triu_(1)
        totals[own] += likeness.sum(dim=1)
        totals[later] += likeness.sum(dim=0)
        strips.append((own, later, likeness))
    gradient, push = -2 * partners, 1 / totals
    for own, later, likeness in strips:
        likeness *= push[own, None] + push[later]
        gradient[own].addmm_(likeness, points[later])
        gradient[later].addmm_(likeness.T, points[own])
    loss = (totals.log() - row_dots(points, partners)).mean()
    return with_gradients(loss, (both, gradient / len(points)))


class Encoder(nn.Module):
    def __init__(self, rng: torch.Generator) -> None:
        super().__init__()
        self.layer, self.norm = blocks.GraphLayer(8, _WIDTH, rng), nn.BatchNorm1d(_WIDTH)

    def forward(self, aggregated: Tensor, rows: Tensor) -> Tensor:
        """The encodings of `rows`, normalised by the statistics of all the nodes."""
        normalised = self.norm(self.layer.affine(aggregated))
        return blocks.prelu(normalised.index_select(0, rows), self.layer.slope)

    @torch.no_grad()
    def frozen(self) -> Callable[[Tensor], Tensor]:
        """The encoder with its running statistics, which fold into the weights.

        Each encoding ends in an extra 1, so that a linear map of it can include a bias.
        """
        layer, norm = self.layer, self.norm
        scale = norm.weight * (norm.get_buffer("running_var") + norm.eps).rsqrt()
        shift = (layer.bias - norm.get_buffer("running_mean")) * scale + norm.bias
        weight = functional.pad(layer.weight * scale[:, None], (0, 0, 0, 1))
        shift, slope = functional.pad(shift, (0, 1), value=1), layer.slope.item()
        return lambda rows: functional.leaky_relu(blocks.widened(rows, weight, shift), slope)


class PromptedEncoder(nn.Module):
    def __init__(self, rng: torch.Generator) -> None:
        super().__init__()
        self.encoder = Encoder(rng)
        self.prompts, self.gate = blocks.xavier(_PROMPTS, 8, rng), Linear(8, _PROMPTS, rng)
        self.projection = Linear(_WIDTH, _WIDTH, rng)

    def forward(self, x: Tensor, neighbours: Operator) -> Tensor:
        """The cosine of each node's embedding with its neighbours'."""
        # Prompts first: torch normalises many short rows far more slowly.
        prompted = x + self.gate(x).T.contiguous().softmax(dim=0).T @ self.prompts
        projection = torch.column_stack(list(self.projection.parameters()))
        gram, encode = projection.T @ projection, self.encoder.frozen()

        def agreement(own: Tensor, around: Tensor) -> Tensor:
            return blocks.projected_cosines(encode(own), encode(around), gram)

        return blocks.by_blocks(agreement, prompted, neighbours @ prompted)


class UnPrompt(blocks.Baseline[UnPromptSettings, PromptedEncoder, Neighbourhoods]):
    name = "unprompt"
    default_settings = UnPromptSettings(epochs=900)
    uses_source_labels = True
    inputs = blocks.SvdColumns(8)

    def new_network(self, rng: torch.Generator) -> PromptedEncoder:
        return PromptedEncoder(rng)

    def view(self, graph: Source) -> Neighbourhoods:
        adjacency = graph.adjacency
        links = without_loops(adjacency) if adjacency.diagonal().all() else adjacency
        looped = blocks.plus_identity(links)
        matrices = (looped, blocks.row_normalised(looped), blocks.row_normalised(links))
        return Neighbourhoods(graph, *map(graph.operator, matrices))

    def train(self, sources: list[Source], on_epoch: EpochListener) -> None:
        rng, encoder = torch.Generator().manual_seed(self.seed + 1), self.network.encoder
        head = nn.Sequential(Linear(_WIDTH, 256, rng), nn.ELU(), Linear(256, _WIDTH, rng))
        head.to(self.noise.device)

        def contrast(view: Neighbourhoods) -> Iterator[Tensor]:
            x = view.graph.x
            rows = torch.randperm(len(x), generator=self.noise, device=x.device)
            rows = rows[: self.settings.contrasted_rows]
            both = (view.with_self @ x, self._corrupted(view))
            yield contrastive_loss(*(head(encoder(h, rows)) for h in both))

        parameters = [*encoder.parameters(), *head.parameters()]
        views, schedule = list(map(self.view, sources)), self.settings.pretraining
        on_pretraining, on_epoch = blocks.in_stages(on_epoch, schedule, self.settings)
        self.descend(parameters, views, contrast, schedule, on_pretraining, "pretraining")
        super().train(sources, on_epoch)

    def _corrupted(self, view: Neighbourhoods) -> Tensor:
        """The features summed over a random part of the edges, with some columns zeroed."""
        x, looped = view.graph.x, view.looped

        def kept(like: Tensor, dropped: float) -> Tensor:
            return torch.empty_like(like).bernoulli_(1 - dropped, generator=self.noise)

        survives = kept(looped.values, _EDGE_DROP).maximum(looped.ends[0] == looped.ends[1])
        values = looped.values * survives
        total = looped.weighted(values, x * kept(x[0], _FEATURE_DROP))
        if self.settings.normalise_second_view:
            return total / looped.weighted(values, torch.ones_like(x))
        return total

    def losses(self, view: Neighbourhoods) -> Iterator[Tensor]:
        agreement = self.network(view.graph.x, view.neighbours)
        yield torch.where(view.graph.labels, agreement, -agreement).mean()

    def scores(self, view: Neighbourhoods) -> Tensor:
        return 1 - blocks.min_max(self.network(view.graph.x, view.neighbours))
