"""The Python interface to a trained model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from data_contracts.errors import InvalidDataError, InvalidSettingError, UserError
from data_contracts.graph import Graph
from data_contracts.wording import listed
from gadmore_core.epochs import EpochListener
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings import Examination, evidence_frame
from gadmore_core.methods.interface import Method
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS, load_model, save_model
from gadmore_core.methods.registry import DEFAULT_METHOD, create_method
from gadmore_core.reading import read_graph

if TYPE_CHECKING:
    from gadmore_core.learning import Labels


class Detector:
    """Ranks the nodes of graphs that it has never seen. Start from `pretrained`."""

    def __init__(self, method: Method[Any], adaptation: Examination | None = None) -> None:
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
        """Train a new detector, without labels.

        Args:
            graphs: The source graphs, each a `Graph` or anything that `read_graph` takes.
            method: `gadmore-plus`, or the paper's model `gadmore`.
            seed: The same seed and graphs give the same detector.
            settings: Changes to the method's defaults, by dotted name.
            on_epoch: Is told of the progress after each step.
        """
        if not graphs:
            raise InvalidDataError("training needs at least one graph")
        trained = create_method(method, settings)
        sources = [trained.prepare(AnalysedGraph(_as_graph(graph))) for graph in graphs]
        trained.fit(sources, seed, on_epoch)
        return cls(trained)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open the model file at `path`. No code from the file is run."""
        return cls(load_model(Path(path)))

    def save(self, path: str | Path) -> None:
        """Write one safetensors file to `path`, which `load` opens."""
        if self._adaptation is not None:
            raise UserError(
                "a model file cannot hold an adaptation, which belongs to one graph; "
                "keep the labels, and adapt again after loading"
            )
        save_model(self._method, Path(path))

    def score(self, graph: Any, *, top: int | None = None) -> pd.DataFrame:
        """One row for each node, most anomalous first. A higher score is more anomalous.

        Args:
            graph: A `Graph`, or anything that `read_graph` takes.
            top: Flag this many nodes, in place of the usual rule.
        """
        if top is not None and top < 0:
            raise InvalidSettingError(f"top must be 0 or more, not {top}")
        return self.examine(graph).scores(top)

    def evidence(self, graph: Any, *, values: bool = False) -> pd.DataFrame:
        """`node_id` and one column for each signal, with a row for each node in order of id.

        Args:
            graph: A `Graph`, or anything that `read_graph` takes.
            values: Give what was measured, in the user's units. The default is each value's
                surprise, which is 0 for a typical node and higher for a more suspicious one.
        """
        analysed = AnalysedGraph(_as_graph(graph))
        table = self._method.evidence(analysed, in_full=values)
        return evidence_frame(table, analysed.graph.node_ids, values=values)

    def events_behind(self, graph: Any, node_id: Any, signal: str) -> pd.DataFrame:
        """The rows of `graph.events()` that one cell of the evidence was measured on.

        Args:
            graph: A `Graph`, or anything that `read_graph` takes.
            node_id: The cell's row.
            signal: The name of the cell's column.
        """
        from gadmore_core.learning import positions_of

        graph = _as_graph(graph)
        (node,) = positions_of([node_id], graph.node_ids)
        if node < 0:
            raise InvalidDataError(f"the graph has no node {node_id!r}")
        signals = self._method.evidence(AnalysedGraph(graph), in_full=False).signals
        if signal not in signals:
            raise InvalidSettingError(
                f"there is no signal {signal!r}; choose from {listed(signals, 80)}"
            )
        return graph.events().iloc[signals[signal].events(node)]

    def examine(self, graph: Any) -> Examination:
        """Score `graph` once, for a caller who wants both its `scores()` and its `evidence()`."""
        graph = _as_graph(graph)
        if self._adaptation is None:
            analysed = AnalysedGraph(graph)
            return Examination(analysed, self._method.assess(analysed))
        if not graph.same_as(self._adaptation.analysed.graph):
            raise UserError(
                "this detector was adapted to another graph; adapt it to this one first"
            )
        return self._adaptation

    def adapt(self, graph: Any, labels: "Labels") -> Self:
        """A new detector for this graph, which has learned from these labels and no earlier ones.

        Args:
            graph: A `Graph`, or anything that `read_graph` takes.
            labels: Maps node ids to 1 (anomalous) or 0 (normal), or is a table with the columns
                `node_id` and `label`, as `read_labels` returns. One class alone is enough.
        """
        from gadmore_core.learning import known_nodes

        analysed = AnalysedGraph(_as_graph(graph))
        known = known_nodes(labels, analysed.graph.node_ids)
        assessment = self._method.assess(analysed, known)
        return type(self)(self._method, Examination(analysed, assessment, known))


def _as_graph(graph: Any) -> Graph:
    return graph if isinstance(graph, Graph) else read_graph(graph)
