"""The default detector: it builds a graph's evidence table, and weighs it with a combiner."""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse

from data_contracts.graph import Array, Graph, Matrix
from data_contracts.memory import check_room, scoring_bytes
from gadmore_core.epochs import Epoch, EpochListener
from gadmore_core.event_scoring import event_combiner, event_evidence, event_sample
from gadmore_core.evidence import (
    RECONSTRUCTION_SIGNAL,
    SIGNALS,
    EvidenceSettings,
    EvidenceTable,
    LinkEvidence,
    evidence_table,
    measure_evidence,
    reconstruction_signal,
    with_table_signals,
)
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.features import Attributes, for_all_nodes, is_bag_of_words
from gadmore_core.findings import Examination
from gadmore_core.learning import KnownNodes, Lesson, Study
from gadmore_core.methods.gadmore import GadMore, GadMoreSettings
from gadmore_core.methods.interface import Method, PreparedGraph
from gadmore_core.numerics.parallel import both
from gadmore_core.paper.alignment import AlignmentSettings
from gadmore_core.paper.model import ModelSettings
from gadmore_core.paper.options import PaperOptions
from gadmore_core.scoring import (
    Combiner,
    CombinerSettings,
    TaskSample,
    sample_of_task,
    train_combiner,
    weigh,
)
from gadmore_core.scoring.assessment import Assessment
from gadmore_core.settings import Settings, bounded, prefixed, within

_NO_OPTIONS = PaperOptions()  # one configuration serves every graph
# A larger model takes much of the time of scoring, and its error is no better as evidence.
_NARROW = GadMoreSettings(
    alignment=AlignmentSettings(num_columns=8, plain_pca=True),
    model=ModelSettings(width=16, expert_width=8, num_experts=3, bank_size=8),
)
_TASKS_PER_REPORT = 10
_TASKS_PER_EVENT_TASK = 4  # Events have far fewer weights to learn than nodes.
# Beyond this, evidence and alignment each fill the cores, and together they would take more memory.
_MAX_NODES_AT_ONCE = 250_000


@dataclass(frozen=True, kw_only=True)
class GadMorePlusSettings(Settings):
    num_tasks: int = bounded(2400, 1, 1_000_000)
    reconstruction: GadMoreSettings = _NARROW
    evidence: EvidenceSettings = field(default_factory=EvidenceSettings)
    # Model files and users' settings know the combiner as the router.
    router: CombinerSettings = field(default_factory=CombinerSettings)


class GadMorePlus(Method[GadMorePlusSettings]):
    """Scores a node by a learned combination of signals that mean the same on any graph."""

    name = "gadmore-plus"
    default_settings = GadMorePlusSettings()
    combiner: Combiner
    event_combiner: Combiner
    lessons: tuple[Lesson, ...] = ()  # what it has learned from verdicts, in order

    def __init__(self, changes: Mapping[str, Any] | None = None) -> None:
        super().__init__(changes)
        self.reconstruction = GadMore(self.settings.reconstruction.flat())

    def recipe(self, options: PaperOptions) -> dict[str, Any]:
        return self.reconstruction.recipe(_NO_OPTIONS)

    def prepare(self, analysed: AnalysedGraph, *, in_full: bool = True) -> PreparedGraph:
        """Behaviour stays out of the features, since it is weighed as evidence of its own.

        Without `in_full`, the signals' values are not kept.
        """
        prepared = []
        for attributes in analysed.attributes:
            _check_fits(attributes.x, analysed.adjacency)
            prepared.append(self._prepare(analysed.graph, attributes, analysed.adjacency, in_full))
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
        in_full: bool = True,
    ) -> PreparedGraph:
        x, listed = attributes
        measure = partial(measure_evidence, x, adjacency, listed, in_full=in_full)
        described, links = _described(graph, attributes, adjacency)
        align = partial(self.reconstruction.prepare_matrices, described, _NO_OPTIONS, links)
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
                "spreads": evidence.spreads,
                **prefixed("value", evidence.values),  # not columns, since they may be NaN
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
        """Reports the reconstruction model's epochs, then batches of tasks, then the combiners."""
        epochs = self.settings.reconstruction.training.epochs
        total = epochs + self.settings.num_tasks // _TASKS_PER_REPORT + 1

        def report(number: int, figures: dict[str, float]) -> None:
            if on_epoch is not None:
                on_epoch(Epoch(number, total, figures))

        aligned = [_aligned(source) for source in sources]
        self.reconstruction.fit(aligned, seed, lambda epoch: report(epoch.number, epoch.figures))
        samples = []
        for sample, _ in self.practise(sources, seed):
            samples.append(sample)
            if len(samples) % _TASKS_PER_REPORT == 0:
                report(epochs + len(samples) // _TASKS_PER_REPORT, {"tasks": len(samples)})
        loss = self.fit_combiner(samples, seed)
        report(total, {"loss/router": loss, "loss/events": self.fit_event_combiner(seed)})

    def practise(
        self, sources: Sequence[PreparedGraph], seed: int
    ) -> Iterator[tuple[TaskSample, list[str]]]:
        """Each practice task's sample, and the kinds of anomaly planted in it."""
        from gadmore_core.scoring.practice import Source, random_task  # scoring never needs it

        graphs = [
            Source(source.matrices["x"], source.matrices["adjacency"])
            for source in sources
            if not _is_scattered(source)
        ]
        for index in range(self.settings.num_tasks):
            rng = np.random.default_rng([seed, index])
            task, kinds = random_task(graphs, rng)
            evidence = self.evidence(AnalysedGraph(task.graph), in_full=False)
            yield sample_of_task(evidence, task.labels, rng), kinds

    def fit_combiner(self, samples: Sequence[TaskSample], seed: int) -> float:
        rng = torch.Generator().manual_seed(seed)
        self.combiner = Combiner(self.settings.router, rng)
        return train_combiner(self.combiner, samples, rng)

    def fit_event_combiner(self, seed: int) -> float:
        """It weighs the nodes' scores too, so their combiner must be trained first."""
        from gadmore_core.scoring.practice.events import WORLDS_FOR_EVENTS, random_event_task

        samples: list[TaskSample] = []
        seeds = (np.random.default_rng([seed, index, 1]) for index in count())
        while len(samples) * _TASKS_PER_EVENT_TASK < self.settings.num_tasks:
            task, _ = random_event_task(rng := next(seeds), WORLDS_FOR_EVENTS)
            if task.event_labels.any():  # Some attacks show only in attributes.
                analysed = AnalysedGraph(task.graph)
                evidence = event_evidence(Examination(analysed, self.assess(analysed)))
                samples.append(event_sample(evidence, task.event_labels, rng))
        generator = torch.Generator().manual_seed(seed)
        self.event_combiner = event_combiner(self.settings.router, generator)
        return train_combiner(self.event_combiner, samples, generator)

    def evidence(
        self,
        analysed: AnalysedGraph,
        prepared: PreparedGraph | None = None,
        *,
        in_full: bool = True,
    ) -> EvidenceTable:
        """Every signal of the graph. `prepared` and `in_full` are as for `assess` and `prepare`."""
        graph = prepared or self.prepare(analysed, in_full=in_full)
        traits, triangles = graph.matrices["traits"], graph.columns["triangles"]
        links = LinkEvidence(
            *self._surprises(graph),
            graph.matrices["spreads"],
            traits,
            triangles,
        )
        del graph  # Its propagated features make room for the measures of behaviour.
        return evidence_table(analysed, links, self.settings.evidence)

    def assess(
        self,
        analysed: AnalysedGraph,
        known: KnownNodes | None = None,
        prepared: PreparedGraph | None = None,
    ) -> Assessment:
        study = self.study(analysed, prepared)
        return study.assessment if known is None else study.adapted(known)

    def study(self, analysed: AnalysedGraph, prepared: PreparedGraph | None = None) -> Study:
        """The graph's scores, ready for any number of rounds of learning."""
        evidence = self.evidence(analysed, prepared, in_full=False)
        return Study(analysed, weigh(evidence, self.combiner), self.lessons)

    def taught(self, *lessons: Lesson) -> Self:
        """A copy that applies these lessons after its own."""
        method = copy(self)
        method.lessons = (*self.lessons, *lessons)
        return method

    def _surprises(self, graph: PreparedGraph) -> tuple[Array, dict[str, Array]]:
        """The signals of links and attributes `[nodes, signals]`, and the values that were kept."""
        errors = self.reconstruction.score(_aligned(graph))
        listed, unmeasured = graph.matrices.get("listed"), graph.matrices.get("unmeasured")
        measured = None
        if unmeasured is not None:
            measured = ~unmeasured[:, list(SIGNALS).index(RECONSTRUCTION_SIGNAL)]
            errors = errors[measured[listed]]
        surprise, value = (for_all_nodes(own, measured) for own in reconstruction_signal(errors))
        columns = graph.columns | {RECONSTRUCTION_SIGNAL: surprise}
        surprises = np.stack([columns[name] for name in SIGNALS]).T
        if unmeasured is not None:
            surprises[unmeasured] = np.nan
        if (table := _within("table", graph)).columns:
            surprises = with_table_signals(surprises, self._surprises(table)[0])
        return surprises, within("value", graph.matrices) | {RECONSTRUCTION_SIGNAL: value}

    def state(self) -> dict[str, Array]:
        state = prefixed("reconstruction", self.reconstruction.state())
        for group, combiner in self._combiners().items():
            state |= prefixed(
                group, {name: own.numpy() for name, own in combiner.state_dict().items()}
            )
        for number, lesson in enumerate(self.lessons):
            state |= prefixed(f"lessons.{number}", lesson.state())
        return state

    def restore(self, state: Mapping[str, Array]) -> None:
        self.reconstruction.restore(within("reconstruction", state))
        self.combiner = Combiner(self.settings.router, torch.Generator())
        self.event_combiner = event_combiner(self.settings.router, torch.Generator())
        for group, combiner in self._combiners().items():
            stored = within(group, state)
            combiner.load_state_dict({name: torch.from_numpy(stored[name]) for name in stored})
        taught = len({name.partition(".")[0] for name in within("lessons", state)})
        self.lessons = tuple(Lesson.restored(within(f"lessons.{n}", state)) for n in range(taught))

    def _combiners(self) -> dict[str, Combiner]:
        """By their names in a model file."""
        return {"router": self.combiner, "events": self.event_combiner}


def _check_fits(x: Matrix, adjacency: sparse.csr_array) -> None:
    """Check memory again, now that repeated edges are merged and the feature type is known."""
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


def _aligned(graph: PreparedGraph) -> PreparedGraph:
    return _within("aligned", graph)


def _within(group: str, graph: PreparedGraph) -> PreparedGraph:
    return PreparedGraph(within(group, graph.columns), within(group, graph.matrices))
