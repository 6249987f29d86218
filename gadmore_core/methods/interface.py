"""What every method implements. It is handed only the labels that it declares, and no name."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from data_contracts.errors import InvalidSettingError
from data_contracts.graph import Array, Graph, Matrix
from gadmore_core.epochs import EpochListener
from gadmore_core.evidence import EvidenceTable
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.features import levelled_scores
from gadmore_core.paper.options import PaperOptions
from gadmore_core.scoring.assessment import Assessment
from gadmore_core.settings import Settings

if TYPE_CHECKING:
    from gadmore_core.learning import KnownNodes

MethodSettings = TypeVar("MethodSettings", bound=Settings)


@dataclass(frozen=True)
class PreparedGraph:
    """The part of a method's work on one graph that needs no training, and so can be cached."""

    columns: dict[str, Array]  # each [num_nodes]
    matrices: dict[str, Matrix]


class Method(ABC, Generic[MethodSettings]):
    """A way to score nodes. The benchmark, the commands and the service all call `assess`."""

    name: str
    default_settings: MethodSettings
    uses_source_labels = False  # if so, it is trained by `fit_with_labels`
    takes_shots = False  # if so, the benchmark gives `assess` a few nodes known to be normal

    def __init__(self, changes: Mapping[str, Any] | None = None) -> None:
        """`changes` replaces default settings, by dotted name."""
        self.settings = self.default_settings.updated(changes or {})

    @property
    def needs_sources(self) -> bool:
        """Whether `fit` learns from its graphs. If not, it may be given none."""
        return True

    def recipe(self, options: PaperOptions) -> dict[str, Any]:
        """The settings that `prepare` depends on. The cache adds the graph and the code."""
        return {}

    @abstractmethod
    def prepare(self, analysed: AnalysedGraph) -> PreparedGraph:
        """All the work on a source or a target that needs no trained weights."""

    @abstractmethod
    def fit(
        self, sources: Sequence[PreparedGraph], seed: int, on_epoch: EpochListener | None = None
    ) -> None:
        """Train on prepared source graphs, and tell `on_epoch` of the progress."""

    def fit_with_labels(
        self,
        sources: Sequence[PreparedGraph],
        labels: Sequence[Array],
        seed: int,
        on_epoch: EpochListener | None = None,
    ) -> None:
        """Like `fit`, with each source's labels, which are true for an anomaly."""
        raise InvalidSettingError(f"the method {self.name} may not see its sources' labels")

    @abstractmethod
    def assess(
        self,
        analysed: AnalysedGraph,
        known: "KnownNodes | None" = None,
        prepared: PreparedGraph | None = None,
    ) -> Assessment:
        """Score every node, after `fit` or `restore`. Higher is more anomalous.

        Args:
            analysed: The graph.
            known: Some of its labels, for a method that can learn from them.
            prepared: The result of `prepare`, if a cache has it. It only saves time.
        """

    def evidence(self, analysed: AnalysedGraph, *, in_full: bool = True) -> EvidenceTable:
        """Every signal that the method weighs. Without `in_full`, it has the surprises alone."""
        raise InvalidSettingError(f"the method {self.name} has no table of evidence")

    @abstractmethod
    def state(self) -> dict[str, Array]:
        """All that `fit` learned."""

    @abstractmethod
    def restore(self, state: Mapping[str, Array]) -> None:
        """Take up what `state` returned."""


class MatrixMethod(Method[MethodSettings]):
    """A method that sees links and one feature matrix, as those of the paper do.

    A table's columns, and the measures of behaviour that its events allow, become that matrix.
    """

    uses_features = True  # if not, a node table cannot change its scores

    @abstractmethod
    def prepare_matrices(self, graph: Graph, options: PaperOptions) -> PreparedGraph:
        """`prepare`, for a graph whose `x` holds all that is known of its nodes."""

    @abstractmethod
    def score(self, graph: PreparedGraph) -> Array:
        """One score for each node."""

    def score_with_shots(self, graph: PreparedGraph, normal_nodes: Array) -> Array:
        """Like `score`, given a few of the graph's nodes that are known to be normal."""
        raise InvalidSettingError(f"the method {self.name} may not see a target's labels")

    def prepare(self, analysed: AnalysedGraph) -> PreparedGraph:
        graph = analysed.as_matrices() if self.uses_features else analysed.graph
        return self.prepare_matrices(graph, analysed.options)

    def assess(
        self,
        analysed: AnalysedGraph,
        known: "KnownNodes | None" = None,
        prepared: PreparedGraph | None = None,
    ) -> Assessment:
        if known is not None and not (self.takes_shots and not known.labels.any()):
            raise InvalidSettingError(
                f"the method {self.name} cannot learn from labels; gadmore-plus can"
            )
        graph = prepared or self.prepare(analysed)
        scores = self.score(graph) if known is None else self.score_with_shots(graph, known.nodes)
        if self.uses_features and (listed := analysed.listed) is not None:
            scores = levelled_scores(scores, listed)
        return Assessment(scores)
