"""What every method implements. It is handed only the labels that it declares, and no name."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from data_contracts.errors import InvalidSettingError
from data_contracts.graph import Array, Graph, Matrix
from gadmore_core.epochs import EpochListener
from gadmore_core.features import levelled_scores
from gadmore_core.methods.subject import Assessment, Subject
from gadmore_core.paper.options import PaperOptions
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
    name: str
    default_settings: MethodSettings
    uses_source_labels = False  # if so, it is trained by `fit_with_labels`
    takes_shots = False  # if so, it is evaluated by `score_with_shots`
    uses_features = True  # if not, a node table cannot change its scores

    def __init__(self, changes: Mapping[str, Any] | None = None) -> None:
        """`changes` replaces default settings, by dotted name."""
        self.settings = self.default_settings.updated(changes or {})

    @abstractmethod
    def recipe(self, options: PaperOptions) -> dict[str, Any]:
        """Everything but the graph that `prepare` depends on, its own version included."""

    @abstractmethod
    def prepare(self, graph: Graph, options: PaperOptions) -> PreparedGraph: ...

    @abstractmethod
    def fit(
        self, sources: Sequence[PreparedGraph], seed: int, on_epoch: EpochListener | None = None
    ) -> None: ...

    def fit_with_labels(
        self,
        sources: Sequence[PreparedGraph],
        labels: Sequence[Array],
        seed: int,
        on_epoch: EpochListener | None = None,
    ) -> None:
        raise InvalidSettingError(f"the method {self.name} may not see its sources' labels")

    def score_with_shots(self, graph: PreparedGraph, normal_nodes: Array) -> Array:
        """Like `score`, given a few of the graph's nodes that are known to be normal."""
        raise InvalidSettingError(f"the method {self.name} may not see a target's labels")

    @abstractmethod
    def score(self, graph: PreparedGraph) -> Array:
        """One score per node, after `fit` or `restore`. Higher is more anomalous."""

    def explain(self, graph: PreparedGraph) -> tuple[Array, dict[str, Array]]:
        """The scores, and named parts that add up to them, if the method can split them."""
        return self.score(graph), {}

    def prepare_subject(self, subject: Subject) -> PreparedGraph:
        """A user's graph, whose edges' behaviour becomes features."""
        return self.prepare(subject.as_matrices(), PaperOptions())

    def assess(self, subject: Subject, known: "KnownNodes | None" = None) -> Assessment:
        """Score a user's graph, after learning from some of its labels if they are given."""
        if known is not None:
            raise InvalidSettingError(
                f"the method {self.name} cannot learn from labels; gadmore-plus can"
            )
        scores, parts = self.explain(self.prepare_subject(subject))
        if self.uses_features and (listed := subject.listed) is not None:
            scores = levelled_scores(scores, listed)
        return Assessment(scores, parts)

    @abstractmethod
    def state(self) -> dict[str, Array]:
        """All that `fit` learned."""

    @abstractmethod
    def restore(self, state: Mapping[str, Array]) -> None: ...
