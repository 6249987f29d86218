"""The Python interface to a trained model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import pandas as pd

from data_contracts.errors import InvalidDataError, InvalidSettingError, UserError
from data_contracts.graph import Graph
from gadmore_core.epochs import EpochListener
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings import findings_table
from gadmore_core.methods.interface import Method
from gadmore_core.methods.model_file import load_model, save_model
from gadmore_core.methods.registry import DEFAULT_METHOD, create_method
from gadmore_core.reading import read_graph
from gadmore_core.scoring.assessment import Assessment

if TYPE_CHECKING:
    from gadmore_core.learning import KnownNodes, Labels

BUNDLED_WEIGHTS = Path(__file__).parent / "weights" / "gadmore-plus.safetensors"


class _Adaptation(NamedTuple):
    analysed: AnalysedGraph
    assessment: Assessment
    known: "KnownNodes"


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
        graphs: Sequence[Any],
        *,
        method: str = DEFAULT_METHOD,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        on_epoch: EpochListener | None = None,
    ) -> Self:
        """Train on source graphs, without labels. `settings` replaces defaults by dotted name."""
        if not graphs:
            raise InvalidDataError("training needs at least one graph")
        trained = create_method(method, settings)
        sources = [trained.prepare(AnalysedGraph(_as_graph(graph))) for graph in graphs]
        trained.fit(sources, seed, on_epoch)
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

    def score(self, graph: Any, *, top: int | None = None) -> pd.DataFrame:
        """One row for each node, most anomalous first. A higher score is more anomalous.

        `graph` is a `Graph`, or anything that `read_graph` takes. `top` flags that many nodes, in
        place of the usual rule.
        """
        if top is not None and top < 0:
            raise InvalidSettingError(f"top must be 0 or more, not {top}")
        graph = _as_graph(graph)
        if self._adaptation is None:
            analysed = AnalysedGraph(graph)
            return findings_table(analysed, self._method.assess(analysed), top)
        analysed, assessment, known = self._adaptation
        if not graph.same_as(analysed.graph):
            raise UserError(
                "this detector was adapted to another graph; adapt it to this one first"
            )
        return findings_table(analysed, assessment, top, known)

    def adapt(self, graph: Any, labels: "Labels") -> Self:
        """A new detector for this graph, which has learned from these labels and no earlier ones.

        `labels` maps node ids to 1 (anomalous) or 0 (normal), or is a table with the columns
        `node_id` and `label`, as `read_labels` returns. One class alone is enough.
        """
        from gadmore_core.learning import known_nodes

        analysed = AnalysedGraph(_as_graph(graph))
        known = known_nodes(labels, analysed.graph.node_ids)
        assessment = self._method.assess(analysed, known)
        return type(self)(self._method, _Adaptation(analysed, assessment, known))


def _as_graph(graph: Any) -> Graph:
    return graph if isinstance(graph, Graph) else read_graph(graph)
