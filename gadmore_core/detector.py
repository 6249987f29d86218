"""The Python interface to a trained model."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd
import pyarrow as pa

from data_contracts.errors import InvalidDataError, InvalidSettingError
from data_contracts.graph import Graph
from data_contracts.wording import listed
from gadmore_core.epochs import EpochListener
from gadmore_core.event_scoring import (
    KnownEvents,
    as_frame,
    event_evidence,
    event_table,
    known_events,
)
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings import Examination, evidence_frame
from gadmore_core.learning import (
    KnownNodes,
    Labels,
    Study,
    known_nodes,
    lesson_from,
    note_absent,
    positions_of,
)
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.methods.interface import Method
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS, load_model, save_model
from gadmore_core.methods.registry import DEFAULT_METHOD, create_method
from gadmore_core.reading import read_graph


class _Adaptation(NamedTuple):
    """The verdicts on one graph, and the scores that they led to."""

    study: Study
    known: KnownNodes
    examination: Examination


class Detector:
    """Ranks the nodes of graphs that it has never seen. Start from `pretrained`."""

    def __init__(self, method: Method[Any]) -> None:
        self._method = method
        self._adaptation: _Adaptation | None = None
        # The last graph that was scored, so that learning on it need not score it again. The list
        # is shared with the detectors that are adapted from this one.
        self._seen: list[tuple[int, Study]] = []

    def __getstate__(self) -> dict[str, Any]:
        """A copy for another process has what was learned, and none of any graph."""
        return vars(Detector(self._taught))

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
        """Write one safetensors file to `path`, which `load` opens.

        It holds what was learned from any verdicts, but not the verdicts or any node's id.
        """
        save_model(self._taught, Path(path))

    def score(self, graph: Any, *, top: int | None = None) -> pd.DataFrame:
        """One row for each node, most anomalous first. A higher score is more anomalous.

        Args:
            graph: A `Graph`, or anything that `read_graph` takes.
            top: Flag this many nodes, in place of the usual rule.
        """
        if top is not None and top < 0:
            raise InvalidSettingError(f"top must be 0 or more, not {top}")
        return self.examine(graph).scores(top)

    def score_events(self, graph: Any, labels: Labels | None = None) -> pd.DataFrame:
        """One row for each event, such as a payment, most anomalous first.

        Args:
            graph: A `Graph`, or anything that `read_graph` takes.
            labels: Events to learn from. It maps event ids to 1 (anomalous) or 0 (normal), or is
                a table with the columns `event_id` and `label`.
        """
        graph = _as_graph(graph)
        known = None if labels is None else known_events(labels, graph)
        return as_frame(self.event_table(self.examine(graph), known))

    def event_table(self, examination: Examination, known: KnownEvents | None = None) -> pa.Table:
        """What `score_events` gives, for a caller who has examined the graph and wants a file."""
        if not isinstance(self._method, GadMorePlus):
            raise InvalidSettingError(
                f"the method {self._method.name} cannot score events; gadmore-plus can"
            )
        evidence = event_evidence(examination)
        return event_table(evidence, self._method.event_combiner, known)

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
        if self._adaptation and graph.same_as(self._adaptation.study.analysed.graph):
            return self._adaptation.examination
        if self._adaptation or not isinstance(self._method, GadMorePlus):
            analysed = AnalysedGraph(graph)
            return Examination(analysed, self._taught.assess(analysed))
        self._seen.clear()  # The last graph makes room for this one.
        study = self.study(graph)
        return Examination(study.analysed, study.assessment)

    def adapt(self, graph: Any, labels: Labels) -> Self:
        """A new detector that has learned from these labels, and not from an earlier call's.

        It is quick on the graph that was scored last. The result can be saved, and scores other
        exports with the same columns.

        Args:
            graph: A `Graph`, or anything that `read_graph` takes.
            labels: Maps node ids to 1 (anomalous) or 0 (normal), or is a table with the columns
                `node_id`, `label` and optionally `date`, as `read_labels` returns. One class alone
                is enough.
        """
        graph = _as_graph(graph)
        known = known_nodes(labels, graph.node_ids)
        note_absent(graph.audit, known)
        study = self.study(graph)
        examination = Examination(study.analysed, study.adapted(known))
        adapted = type(self)(self._method)
        adapted._adaptation, adapted._seen = _Adaptation(study, known, examination), self._seen
        return adapted

    def study(self, graph: Graph) -> Study:
        """What `adapt` learns on, for the package's own use."""
        if not isinstance(self._method, GadMorePlus):
            raise InvalidSettingError(
                f"the method {self._method.name} cannot learn from labels; gadmore-plus can"
            )
        checksum = graph.checksum()
        for seen, study in list(self._seen):
            if seen == checksum and graph.same_as(study.analysed.graph):
                return study
        self._seen.clear()
        study = self._method.study(AnalysedGraph(graph))
        self._seen[:] = [(checksum, study)]
        return study

    @cached_property
    def _taught(self) -> Method[Any]:
        """The method, with what any verdicts say about other exports."""
        if self._adaptation is None:
            return self._method
        assert isinstance(self._method, GadMorePlus)
        study, known, _ = self._adaptation
        return self._method.taught(lesson_from([(study, known)]))


def _as_graph(graph: Any) -> Graph:
    return graph if isinstance(graph, Graph) else read_graph(graph)
