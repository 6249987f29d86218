"""What every learned baseline does alike: prepare, train by epochs, score, and save."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from statistics import fmean
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from data_contracts.errors import InvalidDataError, NumericalError
from data_contracts.graph import Array, Graph
from gadmore_core.baselines.blocks._inputs import PcaHops, SvdColumns
from gadmore_core.baselines.blocks._operators import Operator
from gadmore_core.epochs import Epoch, EpochListener
from gadmore_core.methods.interface import MatrixMethod, PreparedGraph
from gadmore_core.numerics.adjacency import undirected_adjacency
from gadmore_core.numerics.devices import default_device
from gadmore_core.paper.options import PaperOptions
from gadmore_core.settings import Settings, bounded


@dataclass(frozen=True, kw_only=True)
class Schedule(Settings):
    epochs: int = bounded(200, 0, 100_000)
    learning_rate: float = bounded(1e-3, 0.0, 1.0)
    weight_decay: float = bounded(0.0, 0.0, 1.0)


def in_stages(on_epoch: EpochListener, *schedules: Schedule) -> list[EpochListener]:
    """A listener for each stage of a training. The epochs are counted through all the stages."""
    *starts, total = accumulate((schedule.epochs for schedule in schedules), initial=0)

    def report(start: int, epoch: Epoch) -> None:
        on_epoch(Epoch(start + epoch.number, total, epoch.figures))

    return [partial(report, start) for start in starts]


class Source(NamedTuple):
    """A graph on the device. Only a supervised method's training graphs have labels."""

    x: Tensor
    adjacency: sparse.csr_array  # symmetric and 0/1, with the graph's own self-loops
    labels: Tensor  # [nodes] or else empty, true for an anomaly

    def operator(self, matrix: sparse.csr_array) -> Operator:
        return Operator(matrix, self.x.device)


_Schedule = TypeVar("_Schedule", bound=Schedule)
_Network = TypeVar("_Network", bound=nn.Module)
_View = TypeVar("_View")
_AnyView = TypeVar("_AnyView")


class Baseline(MatrixMethod[_Schedule], Generic[_Schedule, _Network, _View]):
    """An epoch visits the sources in order. Unless a method says otherwise, the last is kept."""

    inputs: SvdColumns | PcaHops
    optimiser: Callable[..., torch.optim.Optimizer] = torch.optim.Adam
    network: _Network

    @abstractmethod
    def new_network(self, rng: torch.Generator) -> _Network: ...

    @abstractmethod
    def view(self, graph: Source) -> _View:
        """What the method needs of a graph, built once."""

    @abstractmethod
    def losses(self, view: _View) -> Iterable[Tensor]:
        """One epoch on one source. The optimiser steps after each."""

    @abstractmethod
    def scores(self, view: _View) -> Tensor: ...

    def train(self, sources: list[Source], on_epoch: EpochListener) -> None:
        views = [self.view(source) for source in sources]
        self.descend(self.network.parameters(), views, self.losses, self.settings, on_epoch)

    def recipe(self, options: PaperOptions) -> dict[str, Any]:
        return {"inputs": repr(self.inputs), **options.flat()}

    def prepare_matrices(self, graph: Graph, options: PaperOptions) -> PreparedGraph:
        adjacency = undirected_adjacency(graph)
        x = self.inputs(graph.x, adjacency, options).astype(np.float32)
        return PreparedGraph({}, {"x": x, "adjacency": adjacency})

    def fit(
        self, sources: Sequence[PreparedGraph], seed: int, on_epoch: EpochListener | None = None
    ) -> None:
        if self.uses_source_labels:
            raise InvalidDataError(f"{self.name} needs labelled sources, as a benchmark gives it")
        self._fit([self.on_device(source) for source in sources], seed, on_epoch)

    def fit_with_labels(
        self,
        sources: Sequence[PreparedGraph],
        labels: Sequence[Array],
        seed: int,
        on_epoch: EpochListener | None = None,
    ) -> None:
        if not self.uses_source_labels:
            return super().fit_with_labels(sources, labels, seed, on_epoch)
        if any(own.all() or not own.any() for own in labels):
            raise InvalidDataError(f"{self.name} needs both anomalous and normal nodes in a source")
        return self._fit(list(map(self.on_device, sources, labels)), seed, on_epoch)

    def _fit(self, sources: list[Source], seed: int, on_epoch: EpochListener | None) -> None:
        self._start(seed)
        self.train(sources, on_epoch or (lambda _: None))

    def descend(
        self,
        parameters: Iterable[nn.Parameter],
        views: Sequence[_AnyView],
        losses: Callable[[_AnyView], Iterable[Tensor]],
        schedule: Schedule,
        on_epoch: EpochListener,
        stage: str = "total",
    ) -> None:
        optimiser = type(self).optimiser(
            parameters, lr=schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
        )
        for epoch in range(1, schedule.epochs + 1):
            readings = []
            for loss in (loss for view in views for loss in losses(view)):
                readings.append(loss.item())
                if not np.isfinite(readings[-1]):
                    raise NumericalError(f"{self.name}'s loss is {readings[-1]} in epoch {epoch}")
                loss.backward()
                optimiser.step()
                optimiser.zero_grad()
            on_epoch(Epoch(epoch, schedule.epochs, {f"loss/{stage}": fmean(readings)}))

    @torch.no_grad()
    def score(self, graph: PreparedGraph) -> Array:
        return self.scores(self.target_view(graph)).double().cpu().numpy()

    def target_view(self, graph: PreparedGraph) -> _View:
        """The random draws start afresh, so that a score depends on the model and graph alone."""
        self._restart_draws()
        return self.view(self.on_device(graph))

    def on_device(self, graph: PreparedGraph, labels: Array | None = None) -> Source:
        device = default_device()
        known = torch.tensor([] if labels is None else labels, dtype=torch.bool, device=device)
        x = torch.tensor(graph.matrices["x"], device=device)
        return Source(x, graph.matrices["adjacency"], known)

    def state(self) -> dict[str, Array]:
        weights = {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}
        return weights | {"seed": np.array([self.seed])}

    def restore(self, state: Mapping[str, Array]) -> None:
        self._start(int(state["seed"][0]))
        weights = {name: torch.tensor(state[name]) for name in state.keys() - {"seed"}}
        self.network.load_state_dict(weights)

    def _start(self, seed: int) -> None:
        self.seed = seed
        # Drawn on the CPU, so that a seed starts from the same weights on every device.
        self.network = self.new_network(torch.Generator().manual_seed(seed)).to(default_device())
        self._restart_draws()

    def _restart_draws(self) -> None:
        self.rng = np.random.default_rng(self.seed)
        self.noise = torch.Generator(default_device()).manual_seed(int(self.rng.integers(2**62)))
