"""What each kind of evidence adds to gadmore-plus, and how far the detector carries over.

    GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.evidence

It rebuilds the bundled detector's practice tasks, and retrains its router for each row. That takes
about seven minutes. No label of a real graph is used for training.
"""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np
from scipy import stats

from benchmarks.graphs import SOURCES, TARGETS, read
from benchmarks.tables import percent, print_table
from data_contracts.graph import Array, Graph, LabelledGraph
from gadmore_core.detector import BUNDLED_WEIGHTS
from gadmore_core.evidence import KINDS, SIGNALS
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.methods.interface import PreparedGraph
from gadmore_core.methods.model_file import load_model
from gadmore_core.paper.options import PaperOptions
from gadmore_core.scoring import Lesson
from gadmore_core.scoring.practice import ANOMALY_KINDS, inject_anomalies, plant, subgraph

_INJECTED = ("injamazon", "pubmed", "flickr")
_ORGANIC = ("reddit", "yelpchi", "tolokers", "books")
_HOSTS = ("cora", "citeseer", "injamazon")  # no part of them is in any practice task
_DRAWS = 3

Cell = tuple[str, str, float]


def main() -> None:
    method = cast(GadMorePlus, load_model(BUNDLED_WEIGHTS))
    graphs = {name: read(name) for name in TARGETS + _INJECTED + _ORGANIC}
    prepared = {name: _prepare(method, labelled.graph) for name, labelled in graphs.items()}
    scores = {name: method.score(graph) for name, graph in prepared.items()}
    print_table(
        (name, metric, value)
        for name in graphs
        for metric, value in percent(scores[name], graphs[name].labels).items()
    )
    agreement = [_agreement_when_relabelled(method, graphs[n].graph, scores[n]) for n in graphs]
    print(f"\nLowest Spearman correlation after relabelling the nodes: {min(agreement):.6f}")

    hosts = {name: _without_anomalies(graphs[name]) for name in _HOSTS}
    print_table(_fresh_injections(method, hosts))
    practice = list(method.practise([prepared[name] for name in SOURCES], seed=0))
    print_table(_ablations(method, [lesson for lesson, _ in practice], graphs, prepared))
    print_table(_kinds_left_out(method, practice, hosts))


def _prepare(method: GadMorePlus, graph: Graph) -> PreparedGraph:
    return method.prepare(graph, PaperOptions())


def _without_anomalies(labelled: LabelledGraph) -> Graph:
    return subgraph(labelled.graph, np.flatnonzero(~labelled.labels))


def _agreement_when_relabelled(method: GadMorePlus, graph: Graph, scores: Array) -> float:
    order = np.random.default_rng(0).permutation(graph.num_nodes)
    relabelled = method.score(_prepare(method, subgraph(graph, order)))
    return stats.spearmanr(relabelled, scores[order]).statistic


def _retrained(method: GadMorePlus, lessons: list[Lesson]) -> GadMorePlus:
    other = copy.copy(method)
    other.fit_router(lessons, seed=0)
    return other


def _fresh_injections(method: GadMorePlus, hosts: dict[str, Graph]) -> Iterator[Cell]:
    for name, host in hosts.items():
        for draw in range(_DRAWS):
            task = inject_anomalies(host, host.num_nodes // 600, np.random.default_rng(draw))
            scores = method.score(_prepare(method, task.graph))
            yield "injected afresh", name, percent(scores, task.labels)["auroc"]


def _ablations(
    method: GadMorePlus,
    lessons: list[Lesson],
    graphs: dict[str, LabelledGraph],
    prepared: dict[str, PreparedGraph],
) -> Iterator[Cell]:
    for left_out in ("nothing", *KINDS):
        kept = np.array([signal.kind != left_out for signal in SIGNALS.values()])
        masked = [replace(lesson, signals=lesson.signals * kept) for lesson in lessons]
        router = _retrained(method, masked).router
        for name, graph in prepared.items():
            parts = router.contributions(method.signals(graph) * kept, graph.matrices["traits"])
            auroc = percent(parts.sum(axis=1), graphs[name].labels)["auroc"]
            yield f"without {left_out}", "organic four" if name in _ORGANIC else name, auroc


def _kinds_left_out(
    method: GadMorePlus, practice: list[tuple[Lesson, list[str]]], hosts: dict[str, Graph]
) -> Iterator[Cell]:
    for kind, definition in ANOMALY_KINDS.items():
        if definition.odds_in_words == 0:  # the hosts are all bags of words
            continue
        naive = _retrained(method, [lesson for lesson, kinds in practice if kind not in kinds])
        for name, host in hosts.items():
            for draw in range(_DRAWS):
                task = plant(host, [kind], 0.03, np.random.default_rng(draw))
                graph = _prepare(method, task.graph)
                left_out = percent(naive.score(graph), task.labels)["auroc"]
                yield kind, name, left_out
                yield kind, "mean", left_out
                yield (
                    kind,
                    "mean, trained on it",
                    percent(method.score(graph), task.labels)["auroc"],
                )


if __name__ == "__main__":
    main()
