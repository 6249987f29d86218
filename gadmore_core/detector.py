"""The Python interface to a trained model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd

from data_contracts.errors import InvalidDataError, UserError
from data_contracts.graph import Graph
from gadmore_core.methods.interface import Method
from gadmore_core.methods.model_file import load_model, save_model
from gadmore_core.methods.registry import DEFAULT_METHOD, create_method
from gadmore_core.paper_options import PaperOptions
from gadmore_core.ranking import ranked_scores

BUNDLED_WEIGHTS = Path(__file__).parent / "weights" / "gadmore-plus.safetensors"


class _Adaptation(NamedTuple):
    graph: Graph
    scores: pd.DataFrame


class Detector:
    """Ranks the nodes of graphs that it has never seen. Start from `pretrained`."""

    def __init__(self, method: Method[Any], adaptation: _Adaptation | None = None) -> None:
        self._method = method
        self._adaptation = adaptation

    @classmethod
    def pretrained(cls) -> Self:
        """The `gadmore-plus` detector that ships with the package. It needs no network."""
        return cls.load(BUNDLED_WEIGHTS)

    @classmethod
    def train(
        cls,
        graphs: Sequence[Graph],
        *,
        method: str = DEFAULT_METHOD,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> Self:
        """Train on source graphs, without labels. `settings` replaces defaults by dotted name."""
        if not graphs:
            raise InvalidDataError("training needs at least one graph")
        trained = create_method(method, settings)
        trained.fit([trained.prepare(graph, PaperOptions()) for graph in graphs], seed)
        return cls(trained)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(load_model(Path(path)))

    def save(self, path: str | Path) -> None:
        if self._adaptation is not None:
            raise UserError(
                "a model file cannot hold an adaptation, which belongs to one graph; "
                "keep the labels, and adapt again after loading"
            )
        save_model(self._method, Path(path))

    def score(self, graph: Graph) -> pd.DataFrame:
        """`node_id`, `score` and `rank`, most anomalous first. A higher score is more anomalous.

        With `gadmore-plus`, one more column for each kind of evidence holds its part of the score.
        """
        if self._adaptation is None:
            return ranked_scores(*self._method.explain(self._method.prepare(graph, PaperOptions())))
        if not graph.same_as(self._adaptation.graph):
            raise UserError(
                "this detector was adapted to another graph; adapt it to this one first"
            )
        return self._adaptation.scores.copy()

    def adapt(self, graph: Graph, labels: Mapping[int, int] | pd.Series | pd.DataFrame) -> Self:
        """A new detector for this graph, which has learned from these labels and no earlier ones.

        `labels` maps node ids to 1 (anomalous) or 0 (normal), or is a table with the columns
        `node_id` and `label`. One class alone is enough.
        """
        from gadmore_core.adaptation import known_nodes

        known = known_nodes(labels, graph.num_nodes)
        scores, parts = self._method.adapt(self._method.prepare(graph, PaperOptions()), known)
        return type(self)(self._method, _Adaptation(graph, ranked_scores(scores, parts)))
