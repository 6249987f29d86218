"""GAD-MoRE as the paper describes it (Zhao et al., arXiv 2602.06859)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from scipy import sparse

from data_contracts.graph import Array, Graph
from gadmore_core.epochs import EpochListener
from gadmore_core.methods.interface import MatrixMethod, PreparedGraph
from gadmore_core.numerics.devices import default_device
from gadmore_core.paper.alignment import AlignedGraph, AlignmentSettings, align
from gadmore_core.paper.model import ModelSettings, Network
from gadmore_core.paper.options import PaperOptions
from gadmore_core.paper.training import Trainer, TrainingSettings
from gadmore_core.settings import Settings


@dataclass(frozen=True, kw_only=True)
class GadMoreSettings(Settings):
    alignment: AlignmentSettings = field(default_factory=AlignmentSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)


class GadMore(MatrixMethod[GadMoreSettings]):
    """Scores a node by how badly a mixture of curved experts reconstructs its embedding."""

    name = "gadmore"
    default_settings = GadMoreSettings()
    network: Network

    def recipe(self, options: PaperOptions) -> dict[str, Any]:
        return self.settings.alignment.flat() | options.flat()

    def prepare_matrices(
        self, graph: Graph, options: PaperOptions, adjacency: sparse.csr_array | None = None
    ) -> PreparedGraph:
        aligned = align(graph, self.settings.alignment, options, adjacency)
        return PreparedGraph(
            columns={f"x{index}": column for index, column in enumerate(aligned.hops[:, 0].T)},
            matrices={"hops": aligned.hops, "operator": aligned.operator},
        )

    def fit(
        self, sources: Sequence[PreparedGraph], seed: int, on_epoch: EpochListener | None = None
    ) -> None:
        start_seed, step_seed = np.random.SeedSequence(seed).generate_state(2).tolist()
        self.network = self._new_network(start_seed)
        rng = torch.Generator(self.network.device).manual_seed(step_seed)
        trainer = Trainer(self.network, self.settings.training, rng)
        trainer.fit([_aligned(source) for source in sources], on_epoch)

    def score(self, graph: PreparedGraph) -> Array:
        return self.network.score(self.hops(graph)).numpy()

    def hops(self, graph: PreparedGraph) -> torch.Tensor:
        return torch.from_numpy(_aligned(graph).hops)

    def expert_use(self, graph: PreparedGraph) -> Array:
        """Each expert's share of the routing weight."""
        weights = self.network.map_blocks(self.hops(graph), self.network.expert_weights)
        return weights.mean(dim=0).numpy()

    def state(self) -> dict[str, Array]:
        return {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}

    def restore(self, state: Mapping[str, Array]) -> None:
        self.network = self._new_network(seed=0)
        self.network.load_state_dict({name: torch.from_numpy(state[name]) for name in state})

    def _new_network(self, seed: int) -> Network:
        # Drawn on the CPU, so that a seed starts from the same weights on every device.
        rng = torch.Generator().manual_seed(seed)
        return Network(self.settings.alignment, self.settings.model, rng).to(default_device())


def _aligned(graph: PreparedGraph) -> AlignedGraph:
    return AlignedGraph(graph.matrices["hops"], graph.matrices["operator"])
