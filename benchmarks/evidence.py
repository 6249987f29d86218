"""What each kind of evidence adds to gadmore-plus, and how far the detector carries over.

    GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.evidence

It rebuilds the bundled detector's practice tasks, and retrains its combiner for each row. That
takes about seven minutes. No label of a real graph is used for training.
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
from gadmore_core.evidence import KINDS, SIGNALS, EvidenceTable
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS, load_model
from gadmore_core.scoring import TaskSample, weigh
from gadmore_core.scoring.practice import ANOMALY_KINDS, inject_anomalies, plant, subgraph

_INJECTED = ("injamazon", "pubmed", "flickr")
_ORGANIC = ("reddit", "yelpchi", "tolokers", "books")
_HOSTS = ("cora", "citeseer", "injamazon")  # no part of them is in any practice task
_DRAWS = 3

Cell = tuple[str, str, float]


def main() -> None:
    method = cast(GadMorePlus, load_model(BUNDLED_WEIGHTS))
    graphs = {name: read(name) for name in TARGETS + _INJECTED + _ORGANIC}
    tables = {name: _evidence(method, labelled.graph) for name, labelled in graphs.items()}
    scores = {name: _scores(method, graph) for name, graph in tables.items()}
    print_table(
        (name, metric, value)
        for name in graphs
        for metric, value in percent(scores[name], graphs[name].labels).items()
    )
    agreement = [_agreement_when_relabelled(method, graphs[n].graph, scores[n]) for n in graphs]
    print(f"\nLowest Spearman correlation after relabelling the nodes: {min(agreement):.6f}")

    hosts = {name: _without_anomalies(graphs[name]) for name in _HOSTS}
    print_table(_fresh_injections(method, hosts))
    sources = [method.prepare(AnalysedGraph(graphs[name].graph)) for name in SOURCES]
    practice = list(method.practise(sources, seed=0))
    print_table(_ablations(method, [sample for sample, _ in practice], graphs, tables))
    print_table(_kinds_left_out(method, practice, hosts))


def _evidence(method: GadMorePlus, graph: Graph) -> EvidenceTable:
    return method.evidence(AnalysedGraph(graph), in_full=False)


def _scores(method: GadMorePlus, evidence: EvidenceTable) -> Array:
    return weigh(evidence, method.combiner).scores


def _without_anomalies(labelled: LabelledGraph) -> Graph:
    return subgraph(labelled.graph, np.flatnonzero(~labelled.labels))


def _agreement_when_relabelled(method: GadMorePlus, graph: Graph, scores: Array) -> float:
    order = np.random.default_rng(0).permutation(graph.num_nodes)
    relabelled = _scores(method, _evidence(method, subgraph(graph, order)))
    return stats.spearmanr(relabelled, scores[order]).statistic


def _retrained(method: GadMorePlus, samples: list[TaskSample]) -> GadMorePlus:
    other = copy.copy(method)
    other.fit_combiner(samples, seed=0)
    return other


def _fresh_injections(method: GadMorePlus, hosts: dict[str, Graph]) -> Iterator[Cell]:
    for name, host in hosts.items():
        for draw in range(_DRAWS):
            task = inject_anomalies(host, host.num_nodes // 600, np.random.default_rng(draw))
            scores = _scores(method, _evidence(method, task.graph))
            yield "injected afresh", name, percent(scores, task.labels)["auroc"]


def _ablations(
    method: GadMorePlus,
    samples: list[TaskSample],
    graphs: dict[str, LabelledGraph],
    tables: dict[str, EvidenceTable],
) -> Iterator[Cell]:
    for left_out in ("nothing", *KINDS):
        kept = np.array([signal.kind != left_out for signal in SIGNALS.values()])
        masked = [replace(sample, signals=sample.signals * kept) for sample in samples]
        combiner = _retrained(method, masked).combiner
        for name, graph in tables.items():
            parts = combiner.contributions(graph.surprises(SIGNALS) * kept, graph.traits)
            auroc = percent(parts.sum(axis=1), graphs[name].labels)["auroc"]
            yield f"without {left_out}", "organic four" if name in _ORGANIC else name, auroc


def _kinds_left_out(
    method: GadMorePlus, practice: list[tuple[TaskSample, list[str]]], hosts: dict[str, Graph]
) -> Iterator[Cell]:
    for kind, definition in ANOMALY_KINDS.items():
        if definition.odds_in_words == 0:  # the hosts are all bags of words
            continue
        naive = _retrained(method, [sample for sample, kinds in practice if kind not in kinds])
        for name, host in hosts.items():
            for draw in range(_DRAWS):
                task = plant(host, [kind], 0.03, np.random.default_rng(draw))
                graph = _evidence(method, task.graph)
                left_out = percent(_scores(naive, graph), task.labels)["auroc"]
                yield kind, name, left_out
                yield kind, "mean", left_out
                yield (
                    kind,
                    "mean, trained on it",
                    percent(_scores(method, graph), task.labels)["auroc"],
                )


if __name__ == "__main__":
    main()
