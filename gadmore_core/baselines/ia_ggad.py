"""IA-GGAD (Zhang et al. 2025), without the three ways in which its release knows the target."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from data_contracts.graph import Array
from gadmore_core.baselines import arc, blocks
from gadmore_core.baselines.blocks import Operator, Source, unit_rows
from gadmore_core.epochs import EpochListener
from gadmore_core.numerics.adjacency import symmetrically_normalised
from gadmore_core.numerics.gradients import with_gradients
from gadmore_core.numerics.layers import Linear, uniform_parameter
from gadmore_core.numerics.products import linear, squared_norms
from gadmore_core.paper.model import Backbone
from gadmore_core.settings import bounded

_DECAY, _COMMITMENT, _REFERENCES = 0.8, 0.25, 10
_ROUND_OFF = 1e-4  # in a cosine


@dataclass(frozen=True, kw_only=True)
class IaGgadSettings(arc.ArcSettings):
    codes: int = bounded(2048, 1, 65536)
    affinity_weight: float = bounded(0.1, 0.0, 1.0)  # one value for every target


class Looped(NamedTuple):
    graph: Source
    operator: Operator
    neighbour_mean: Operator


class TwoBranches(nn.Module):
    codes: Tensor  # [codes, width]

    def __init__(self, settings: IaGgadSettings, rng: torch.Generator) -> None:
        super().__init__()
        width = settings.width
        self.backbone = Backbone(arc.INPUTS.width, width, rng)
        self.bias = uniform_parameter((width,), width**-0.5, rng)  # which the residuals cancel
        self.decoder = Linear(width, width, rng)
        codes = uniform_parameter((settings.codes, width), 1, rng).detach()
        self.register_buffer("codes", unit_rows(codes))
        self.first = blocks.GraphLayer(arc.INPUTS.width, 256, rng)
        self.second = blocks.GraphLayer(256, 128, rng)

    def affinity(self, view: Looped) -> Tensor:
        h = self.first.affine(view.graph.x[:, 0], view.operator).relu()
        z = self.second.affine(h, view.operator).relu()
        return blocks.local_affinity(z, view.neighbour_mean)

    def quantisation_loss(self, last_hop: Tensor) -> Tensor:
        """It also moves each code towards the rows assigned to it."""
        backbone, codes = self.backbone, unit_rows(self.codes)
        sums, losses = torch.zeros_like(codes), []
        for rows in last_hop.split(arc.BLOCK_ROWS):
            hidden = backbone.second(backbone.first(rows, elu=True), elu=True)
            z = linear(hidden, backbone.last.weight, self.bias)
            unit = functional.normalize(z.detach())
            nearest = nearest_codes(unit, codes)
            sums.index_add_(0, nearest, unit)
            losses.append(self._squared_errors(z, nearest))
        goals = unit_rows(sums)
        self.codes = self.codes.lerp(goals.where(goals.any(1, keepdim=True), codes), 1 - _DECAY)
        return torch.stack(losses).sum() / (len(last_hop) * codes.shape[1])

    def _squared_errors(self, z: Tensor, nearest: Tensor) -> Tensor:
        """Of `z` from its decoded codes and from the codes. Each code in use is decoded once."""
        used, which = nearest.unique(return_inverse=True)
        decoded = self.decoder(self.codes[used])
        with torch.no_grad():
            error, offset = z - decoded.index_select(0, which), z - self.codes[nearest]
            total = squared_norms(error).sum() + _COMMITMENT * squared_norms(offset).sum()
            # The decoder's gradient passes straight through the choice of a code, on to z.
            through = linear(error, self.decoder.weight.T)
            for_z = torch.add(error, offset, alpha=_COMMITMENT, out=offset).sub_(through)
            for_decoded = -torch.zeros_like(decoded).index_add_(0, which, error)
        return 2 * with_gradients(total / 2, (z, for_z), (decoded, for_decoded))


def nearest_codes(rows: Tensor, codes: Tensor) -> Tensor:
    """The code with the highest cosine for each row. Both have unit length.

    Most rows share one code. A row that is less than half as far from it as any other code is
    cannot be nearer to another, so only the remaining rows are compared with every code.
    """
    usual = (codes @ rows.sum(dim=0)).argmax()
    to_next_code = (codes @ codes[usual]).index_fill_(0, usual, -1).max().clamp_max(1).acos()
    doubtful = rows @ codes[usual] <= (to_next_code / 2).cos() + _ROUND_OFF
    nearest = usual.repeat(len(rows))
    nearest[doubtful] = linear(rows[doubtful], codes).argmax(dim=1)
    return nearest


def matches(h: Tensor, codes: Tensor) -> Tensor:
    """The dot products of embeddings with the doubled codes `[e, e]`."""
    return linear(torch.add(*h.detach().chunk(2, dim=1)), codes)


class IaGgad(blocks.Baseline[IaGgadSettings, TwoBranches, Looped]):
    name = "ia-ggad"
    default_settings = IaGgadSettings(epochs=40, learning_rate=1e-5, weight_decay=5e-5)
    uses_source_labels = True
    inputs = arc.INPUTS
    optimiser = torch.optim.AdamW
    bank: Tensor  # the codebook as it was after each source's last step

    def new_network(self, rng: torch.Generator) -> TwoBranches:
        return TwoBranches(self.settings, rng)

    def view(self, graph: Source) -> Looped:
        looped = blocks.with_one_loop(graph.adjacency)
        matrices = (symmetrically_normalised(looped), blocks.row_normalised(looped))
        return Looped(graph, *map(graph.operator, matrices))

    def train(self, sources: list[Source], on_epoch: EpochListener) -> None:
        self.bank = self.network.codes.repeat(len(sources), 1)
        super().train(sources, on_epoch)

    def losses(self, view: Looped) -> Iterator[Tensor]:
        """The branches share no parameters, so one step on their sum is a step on each."""
        network, (hops, _, labels) = self.network, view.graph
        quantisation = network.quantisation_loss(hops[:, -1])
        self.bank = torch.cat([self.bank[len(network.codes) :], network.codes])
        rows, (num_anomalies, _, num_context) = blocks.draw_episode(labels, self.rng)
        queries, context = network.backbone(hops[rows]).tensor_split([-num_context])
        anomalous, normal = matches(queries, network.codes).split(num_anomalies)
        codes = network.codes[torch.cat([anomalous.argmin(dim=1), normal.argmax(dim=1)])]
        centre = context.mean(dim=0, keepdim=True)
        supervised = blocks.cosine_loss(queries, centre) + blocks.cosine_loss(
            codes.repeat(1, 2), centre
        )
        yield supervised + quantisation - network.affinity(view).sum()

    def scores(self, view: Looped) -> Tensor:
        """The references are drawn from all the nodes, whatever their labels."""
        hops, backbone = view.graph.x, self.network.backbone
        references = backbone(hops[self.rng.permutation(len(hops))[:_REFERENCES]])
        nearest = self.bank[matches(references, self.bank).argmax(dim=1)].repeat(1, 2)
        centres = (references.mean(dim=0), nearest.mean(dim=0))
        distances = [
            torch.stack([(h - centre).norm(dim=1) for centre in centres]).mean(dim=0)
            for h in map(backbone, hops.split(arc.BLOCK_ROWS))
        ]
        misfit = 1 - blocks.min_max(self.network.affinity(view))
        return torch.cat(distances).lerp(misfit, self.settings.affinity_weight)

    def state(self) -> dict[str, Array]:
        return super().state() | {"bank": self.bank.cpu().numpy()}

    def restore(self, state: Mapping[str, Array]) -> None:
        super().restore({name: state[name] for name in state.keys() - {"bank"}})
        self.bank = torch.tensor(np.asarray(state["bank"]), device=self.network.codes.device)
