"""The Python interface to a trained model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Graph
from gadmore_core.methods.interface import Method
from gadmore_core.methods.model_file import load_model, save_model
from gadmore_core.methods.registry import create_method
from gadmore_core.paper_options import PaperOptions
from gadmore_core.ranking import ranked_scores


class Detector:
    """Ranks the nodes of graphs that it has never seen. Get one from `train` or `load`."""

    def __init__(self, method: Method[Any]) -> None:
        self._method = method

    @classmethod
    def train(
        cls,
        graphs: Sequence[Graph],
        *,
        method: str = "gadmore",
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
        save_model(self._method, Path(path))

    def score(self, graph: Graph) -> pd.DataFrame:
        """`node_id`, `score` and `rank`, most anomalous first. A higher score is more anomalous."""
        return ranked_scores(self._method.score(self._method.prepare(graph, PaperOptions())))
