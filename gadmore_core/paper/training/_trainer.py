"""The training loop of algorithm 1."""

from collections.abc import Sequence
from statistics import fmean

import torch

from data_contracts.errors import NumericalError
from gadmore_core.epochs import Epoch, EpochListener
from gadmore_core.paper.alignment import AlignedGraph
from gadmore_core.paper.model import Network
from gadmore_core.paper.training._batch import Batch
from gadmore_core.paper.training._losses import compute_losses
from gadmore_core.paper.training._memory import update_memory
from gadmore_core.paper.training._settings import TrainingSettings


class Trainer:
    """Trains `network` in place. `rng`, on the network's device, is its only randomness."""

    def __init__(self, network: Network, settings: TrainingSettings, rng: torch.Generator) -> None:
        self.network = network
        self.settings = settings
        self.rng = rng
        self.optimiser = torch.optim.Adam(
            network.parameters(),
            lr=settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )

    def fit(self, sources: Sequence[AlignedGraph], on_epoch: EpochListener | None = None) -> None:
        """Take one step on each source in turn, in every epoch."""
        graphs = [Batch.whole(source, self.network.device) for source in sources]
        for epoch in range(1, self.settings.epochs + 1):
            steps = [self.step(graph, epoch) for graph in graphs]
            if on_epoch is not None:
                means = {name: fmean(step[name] for step in steps) for name in steps[0]}
                on_epoch(Epoch(epoch, self.settings.epochs, means | self._expert_state()))

    def step(self, graph: Batch, epoch: int) -> dict[str, float]:
        """One update. Returns each loss, and each expert's share of the routing weight."""
        network, settings = self.network, self.settings
        batch = graph if settings.whole_graphs else graph.sample(settings.rows_per_step, self.rng)
        result = network(batch.hops, network.draw_noise(len(batch.hops), self.rng))
        losses = compute_losses(network, result, batch, settings)
        if not losses["total"].isfinite():
            raise NumericalError(
                f"the loss is {losses['total'].item()} in epoch {epoch}; rescale the source "
                "graphs' features or lower the learning rate"
            )
        # Handing each operation to a GPU's own thread takes longer than most of them do.
        with torch.autograd.set_multithreading_enabled(False):
            losses["total"].backward()
        self.optimiser.step()
        self.optimiser.zero_grad()
        if network.gate is None:
            update_memory(network.router, result, epoch, settings)

        figures = {f"loss/{name}": loss for name, loss in losses.items()}
        for expert, share in enumerate(result.shares):
            figures[f"load/expert_{expert}"] = share.weights.detach().sum() / len(batch.hops)
        return dict(zip(figures, torch.stack(list(figures.values())).tolist(), strict=True))

    def _expert_state(self) -> dict[str, float]:
        figures = {}
        for expert, k in enumerate(self.network.curvatures):
            figures[f"curvature/expert_{expert}"] = k.item()
            figures[f"memories/expert_{expert}"] = self.network.router.filled[expert].sum().item()
        return figures
