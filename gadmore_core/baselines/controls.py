"""Controls that the paper lacks: what its model owes to training, and plain yardsticks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from data_contracts.graph import Array, Graph
from data_contracts.records import NOBODY
from gadmore_core.epochs import EpochListener
from gadmore_core.methods.gadmore import GadMore, GadMoreSettings
from gadmore_core.methods.interface import MatrixMethod, PreparedGraph
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.paper.options import PaperOptions
from gadmore_core.settings import Settings


class UntrainedGadMore(GadMore):
    name = "gadmore-untrained"
    default_settings = GadMoreSettings().updated({"training.epochs": 0})

    @property
    def needs_sources(self) -> bool:
        return self.settings.training.epochs > 0


class EmbeddingNorm(GadMore):
    """The trained backbone alone, with no experts or router."""

    name = "gadmore-norm"

    def score(self, graph: PreparedGraph) -> Array:
        return self.network.map_blocks(self.hops(graph), self.network.backbone_norm).numpy()


class _Untrained(MatrixMethod[Settings]):
    default_settings = Settings()
    seed = 0

    @property
    def needs_sources(self) -> bool:
        return False

    def recipe(self, options: PaperOptions) -> dict[str, Any]:
        return {"control": self.name}

    def fit(
        self, sources: Sequence[PreparedGraph], seed: int, on_epoch: EpochListener | None = None
    ) -> None:
        self.seed = seed

    def state(self) -> dict[str, Array]:
        return {"seed": np.array([self.seed])}

    def restore(self, state: Mapping[str, Array]) -> None:
        self.seed = int(state["seed"][0])


class Degree(_Untrained):
    name = "degree"
    uses_features = False

    def prepare_matrices(self, graph: Graph, options: PaperOptions) -> PreparedGraph:
        return PreparedGraph({"degree": without_loops(undirected_adjacency(graph)).sum(axis=1)}, {})

    def score(self, graph: PreparedGraph) -> Array:
        return graph.columns["degree"]


class RowCount(_Untrained):
    """The number of rows of the edge table that name a node, including repeats and failures."""

    name = "row-count"
    uses_features = False

    def prepare_matrices(self, graph: Graph, options: PaperOptions) -> PreparedGraph:
        source, target = graph.event_ends
        named = np.concatenate([source, target[target != source]])  # A self-loop is one row.
        rows = np.bincount(named[named != NOBODY], minlength=graph.num_nodes)
        return PreparedGraph({"rows": rows.astype(np.float64)}, {})

    def score(self, graph: PreparedGraph) -> Array:
        return graph.columns["rows"]


class FeatureForest(_Untrained):
    """scikit-learn's isolation forest with its defaults, fitted on the target's raw features."""

    name = "isolation-forest"

    def prepare_matrices(self, graph: Graph, options: PaperOptions) -> PreparedGraph:
        return PreparedGraph(
            {}, {"x": graph.x if graph.x.shape[1] else np.zeros((graph.num_nodes, 1))}
        )

    def score(self, graph: PreparedGraph) -> Array:
        from sklearn.ensemble import IsolationForest

        x = graph.matrices["x"]
        return -IsolationForest(random_state=self.seed).fit(x).score_samples(x)
