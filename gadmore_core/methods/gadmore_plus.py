"""The default detector: GAD-MoRE's error and four other kinds of evidence, combined by a router."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from scipy import sparse

from data_contracts.graph import Array, Graph, Matrix
from data_contracts.memory import check_room, scoring_bytes
from gadmore_core.epochs import Epoch, EpochListener
from gadmore_core.evidence import (
    RECONSTRUCTION_SIGNAL,
    SIGNALS,
    among_peers,
    by_kind,
    level_contributions,
    measure_evidence,
    reconstruction_signal,
    with_table_signals,
)
from gadmore_core.features import Attributes, for_all_nodes, is_bag_of_words
from gadmore_core.methods.gadmore import GadMore, GadMoreSettings
from gadmore_core.methods.interface import Method, PreparedGraph
from gadmore_core.methods.subject import Assessment, Subject
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.numerics.parallel import both
from gadmore_core.paper.model import ModelSettings
from gadmore_core.paper.options import PaperOptions
from gadmore_core.scoring import (
    EvidenceRouter,
    Lesson,
    RouterSettings,
    lesson_from,
    train_router,
)
from gadmore_core.settings import Settings, bounded, prefixed, within

if TYPE_CHECKING:
    from gadmore_core.learning import KnownNodes

# Raise this when a signal changes, so that cached graphs are rebuilt.
_EVIDENCE_VERSION = 4

_NO_OPTIONS = PaperOptions()  # one configuration serves every graph
_NARROW = GadMoreSettings(model=ModelSettings(width=128, expert_width=32))
_TASKS_PER_REPORT = 10
# Beyond this, evidence and alignment each fill the cores, and together they would take more memory.
_MAX_NODES_AT_ONCE = 250_000
_IS_CONNECTIVITY = [signal.kind == "connectivity" for signal in SIGNALS.values()]


@dataclass(frozen=True, kw_only=True)
class GadMorePlusSettings(Settings):
    num_tasks: int = bounded(1000, 1, 1_000_000)
    reconstruction: GadMoreSettings = _NARROW
    router: RouterSettings = field(default_factory=RouterSettings)


class GadMorePlus(Method[GadMorePlusSettings]):
    name = "gadmore-plus"
    default_settings = GadMorePlusSettings()
    router: EvidenceRouter

    def __init__(self, changes: Mapping[str, Any] | None = None) -> None:
        super().__init__(changes)
        self.reconstruction = GadMore(self.settings.reconstruction.flat())

    def recipe(self, options: PaperOptions) -> dict[str, Any]:
        return {"evidence": _EVIDENCE_VERSION, **self.reconstruction.recipe(_NO_OPTIONS)}

    def prepare(self, graph: Graph, options: PaperOptions) -> PreparedGraph:
        return self._prepare(graph, Attributes(graph.x), without_loops(undirected_adjacency(graph)))

    def prepare_subject(self, subject: Subject, *, for_learning: bool = True) -> PreparedGraph:
        """Behaviour stays out of the features, since it is weighed as evidence of its own."""
        prepared = []
        for attributes in subject.attributes:
            _check_fits(attributes.x, subject.adjacency)
            prepared.append(
                self._prepare(subject.graph, attributes, subject.adjacency, for_learning)
            )
        graph, *tables = prepared
        for table in tables:
            graph.columns.update(prefixed("table", table.columns))
            graph.matrices.update(prefixed("table", table.matrices))
        return graph

    def _prepare(
        self,
        graph: Graph,
        attributes: Attributes,
        adjacency: sparse.csr_array,
        for_learning: bool = True,
    ) -> PreparedGraph:
        x, listed = attributes
        measure = partial(measure_evidence, x, adjacency, listed, for_learning=for_learning)
        described, links = _described(graph, attributes, adjacency)
        align = partial(self.reconstruction.prepare, described, _NO_OPTIONS, links)
        at_once = graph.num_nodes <= _MAX_NODES_AT_ONCE
        evidence, aligned = both(measure, align) if at_once else (measure(), align())
        hop_0 = {name: for_all_nodes(column, listed, 0) for name, column in aligned.columns.items()}
        coverage = {} if listed is None else {"listed": listed, "unmeasured": evidence.unmeasured}
        return PreparedGraph(
            columns={
                **evidence.signals,
                "triangles": evidence.triangles,
                **prefixed("aligned", hop_0),
            },
            matrices={
                "traits": evidence.traits,
                "coordinates": evidence.coordinates,
                # A source's practice tasks are cut from the part of it that has attributes.
                "adjacency": links,
                "x": x,
                **coverage,
                **prefixed("aligned", aligned.matrices),
            },
        )

    def fit(
        self, sources: Sequence[PreparedGraph], seed: int, on_epoch: EpochListener | None = None
    ) -> None:
        """Reports the reconstruction model's epochs, then batches of tasks, then the router."""
        epochs = self.settings.reconstruction.training.epochs
        total = epochs + self.settings.num_tasks // _TASKS_PER_REPORT + 1

        def report(number: int, figures: dict[str, float]) -> None:
            if on_epoch is not None:
                on_epoch(Epoch(number, total, figures))

        aligned = [_aligned(source) for source in sources]
        self.reconstruction.fit(aligned, seed, lambda epoch: report(epoch.number, epoch.figures))
        lessons = []
        for lesson, _ in self.practise(sources, seed):
            lessons.append(lesson)
            if len(lessons) % _TASKS_PER_REPORT == 0:
                report(epochs + len(lessons) // _TASKS_PER_REPORT, {"tasks": len(lessons)})
        report(total, {"loss/router": self.fit_router(lessons, seed)})

    def practise(
        self, sources: Sequence[PreparedGraph], seed: int
    ) -> Iterator[tuple[Lesson, list[str]]]:
        """Each practice task's lesson, and the kinds of anomaly planted in it."""
        from gadmore_core.scoring.practice import Source, random_task  # scoring never needs it

        graphs = [
            Source(source.matrices["x"], source.matrices["adjacency"])
            for source in sources
            if not _is_scattered(source)
        ]
        for index in range(self.settings.num_tasks):
            rng = np.random.default_rng([seed, index])
            task, kinds = random_task(graphs, rng)
            prepared = self.prepare(task.graph, _NO_OPTIONS)
            traits = prepared.matrices["traits"]
            yield lesson_from(self.signals(prepared), traits, task.labels, rng), kinds

    def fit_router(self, lessons: Sequence[Lesson], seed: int) -> float:
        rng = torch.Generator().manual_seed(seed)
        self.router = EvidenceRouter(self.settings.router, rng)
        return train_router(self.router, lessons, rng)

    def signals(self, graph: PreparedGraph) -> Array:
        """`[nodes, signals]`, calibrated. NaN where a partial node table leaves a node without."""
        errors = self.reconstruction.score(_aligned(graph))
        listed, unmeasured = graph.matrices.get("listed"), graph.matrices.get("unmeasured")
        if unmeasured is None:
            reconstruction = reconstruction_signal(errors)
        else:
            measured = ~unmeasured[:, list(SIGNALS).index(RECONSTRUCTION_SIGNAL)]
            reconstruction = for_all_nodes(
                reconstruction_signal(errors[measured[listed]]), measured
            )
        columns = graph.columns | {RECONSTRUCTION_SIGNAL: reconstruction}
        signals = np.stack([columns[name] for name in SIGNALS]).T
        if unmeasured is not None:
            signals[unmeasured] = np.nan
        table = _within("table", graph)
        return with_table_signals(signals, self.signals(table)) if table.columns else signals

    def contributions(self, signals: Array, traits: Array) -> Array:
        """`[nodes, signals]`: what each signal adds to each score. One that is NaN adds nothing."""
        if not np.isnan(signals.sum()):
            return self.router.contributions(signals, traits)
        contributions = self.router.contributions(np.nan_to_num(signals), traits)
        level_contributions(contributions, np.isnan(signals))
        return contributions

    def explain(self, graph: PreparedGraph) -> tuple[Array, dict[str, Array]]:
        parts = self.contributions(self.signals(graph), graph.matrices["traits"])
        return parts.sum(axis=1), by_kind(parts)

    def score(self, graph: PreparedGraph) -> Array:
        return self.explain(graph)[0]

    def assess(self, subject: Subject, known: "KnownNodes | None" = None) -> Assessment:
        graph = self.prepare_subject(subject, for_learning=known is not None)
        signals = among_peers(self.signals(graph), subject.peers)
        traits, triangles = graph.matrices["traits"], graph.columns["triangles"]
        coordinates = _coordinates(graph)
        del graph  # its hops make room for behaviour
        behaviour, contributions = subject.behaviour, self.contributions(signals, traits)
        contributions[:, _IS_CONNECTIVITY] *= np.reshape(behaviour.popularity_weight, (-1, 1))
        parts = by_kind(contributions) | behaviour.parts
        scores = contributions.sum(axis=1) + sum(behaviour.parts.values())
        if known is not None:
            # Here, because scikit-learn takes longer to import than a small graph takes to score.
            from gadmore_core.learning import adapted_parts, views_of

            own = np.column_stack([*coordinates, *behaviour.columns()])
            weight, learned = adapted_parts(
                views_of(own, signals, subject.adjacency), scores, known
            )
            parts = {kind: weight * part for kind, part in parts.items()} | {"known_nodes": learned}
            scores, contributions = weight * scores + learned, weight * contributions
        by_signal = dict(zip(SIGNALS, contributions.T, strict=True))
        return Assessment(scores, parts, by_signal, triangles)

    def state(self) -> dict[str, Array]:
        router = {name: value.numpy() for name, value in self.router.state_dict().items()}
        return prefixed("reconstruction", self.reconstruction.state()) | prefixed("router", router)

    def restore(self, state: Mapping[str, Array]) -> None:
        self.reconstruction.restore(within("reconstruction", state))
        self.router = EvidenceRouter(self.settings.router, torch.Generator())
        router = within("router", state)
        self.router.load_state_dict({name: torch.from_numpy(router[name]) for name in router})


def _check_fits(x: Matrix, adjacency: sparse.csr_array) -> None:
    """Exactly, now that the edges' repeats and the features' sort are known."""
    links, cells = adjacency.nnz // 2, 0 if is_bag_of_words(x) else math.prod(x.shape)
    num_nodes = adjacency.shape[0]
    needed = scoring_bytes(num_nodes, 0, links, cells)
    task = f"scoring {num_nodes:,} nodes, {links:,} links and {x.shape[1]:,} features"
    check_room(task, needed - adjacency.data.nbytes - adjacency.indices.nbytes)


def _described(
    graph: Graph, attributes: Attributes, adjacency: sparse.csr_array
) -> tuple[Graph, sparse.csr_array]:
    """The nodes that have these attributes as a graph of their own, and its adjacency."""
    x, listed = attributes
    if listed is None:
        return graph if x is graph.x else Graph(x=x, edge_index=graph.edge_index), adjacency
    edges = graph.edge_index[:, listed[graph.edge_index].all(axis=0)]
    return Graph(x=x, edge_index=(listed.cumsum() - 1)[edges]), adjacency[listed][:, listed]


def _is_scattered(source: PreparedGraph) -> bool:
    """Whether a partial table's nodes have too few links among them to practise on."""
    links = source.matrices["adjacency"]
    return "listed" in source.matrices and links.sum() < links.shape[0]


def _coordinates(graph: PreparedGraph) -> list[Array]:
    """For each set of attributes, `[num_nodes, columns]` with NaN for the nodes that lack them."""
    sets = (graph.matrices, within("table", graph.matrices))
    return [for_all_nodes(own["coordinates"], own.get("listed")) for own in sets if own]


def _aligned(graph: PreparedGraph) -> PreparedGraph:
    return _within("aligned", graph)


def _within(group: str, graph: PreparedGraph) -> PreparedGraph:
    return PreparedGraph(within(group, graph.columns), within(group, graph.matrices))
