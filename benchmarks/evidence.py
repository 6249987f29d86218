"""What the bundled detector finds on real graphs, and what each kind of evidence adds.

    GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.evidence [EXPORTS]

`EXPORTS` has a subfolder for each labelled export, as `gadmore benchmark --suite` takes them.
"""

import argparse
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from scipy import stats

from benchmarks.graphs import TARGETS, read, read_export
from benchmarks.tables import percent, print_table
from data_contracts.graph import Array, Graph, LabelledGraph
from gadmore_core.evaluation.cases import every_node_judged
from gadmore_core.evidence import (
    KINDS,
    RECONSTRUCTION_SIGNAL,
    EvidenceTable,
    reconstruction_signal,
)
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.learning import KnownNodes
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS, load_model
from gadmore_core.scoring import weigh
from gadmore_core.scoring.practice import ANOMALY_KINDS, plant, subgraph

_INJECTED = ("injamazon", "pubmed", "flickr")
_ORGANIC = ("reddit", "yelpchi", "tolokers", "books")
_HOSTS = ("cora", "citeseer", "injamazon")  # no part of them is in any practice task
_DRAWS = 3

Cell = tuple[str, str, float]


class _Measured(NamedTuple):
    graph: Graph
    cases: KnownNodes
    evidence: EvidenceTable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path, nargs="?")
    folder, method = parser.parse_args().exports, cast(GadMorePlus, load_model(BUNDLED_WEIGHTS))
    if folder:
        exports = {own.name: _export(method, own) for own in sorted(folder.iterdir())}
        print_table(_figures(method, exports))
        print_table([*_ablations(method, exports), *_error_on_measures(method, exports)], mean=True)

    labelled = {name: read(name) for name in TARGETS + _INJECTED + _ORGANIC}
    graphs = {
        name: _Measured(own.graph, every_node_judged(own.labels), _evidence(method, own.graph))
        for name, own in labelled.items()
    }
    print_table(_figures(method, graphs))
    for names in (TARGETS, _ORGANIC):
        print_table(_ablations(method, {name: graphs[name] for name in names}), mean=True)
    agreement = min(_agreement_when_relabelled(method, own) for own in graphs.values())
    print(f"\nLowest Spearman correlation after relabelling the nodes: {agreement:.6f}")
    print_table(_planted_kinds(method, {name: labelled[name] for name in _HOSTS}), mean=True)


def _export(method: GadMorePlus, folder: Path) -> _Measured:
    graph, cases = read_export(folder)
    return _Measured(graph, cases, _evidence(method, graph))


def _evidence(method: GadMorePlus, graph: Graph) -> EvidenceTable:
    return method.evidence(AnalysedGraph(graph), in_full=False)


def _scores(method: GadMorePlus, evidence: EvidenceTable) -> Array:
    return weigh(evidence, method.combiner).scores


def _judged(method: GadMorePlus, evidence: EvidenceTable, cases: KnownNodes) -> dict[str, float]:
    return percent(_scores(method, evidence)[cases.nodes], cases.labels)


def _figures(method: GadMorePlus, graphs: Mapping[str, _Measured]) -> Iterator[Cell]:
    for name, own in graphs.items():
        for metric, value in _judged(method, own.evidence, own.cases).items():
            yield name, metric, value


def _ablations(method: GadMorePlus, graphs: Mapping[str, _Measured]) -> Iterator[Cell]:
    """A kind is left out by counting every node as typical in it. The weights stay as they are."""
    present = {signal.kind for own in graphs.values() for signal in own.evidence.signals.values()}
    for left_out in ("nothing", *(kind for kind in KINDS if kind in present)):
        for name, (_, cases, evidence) in graphs.items():
            kept = {key: own for key, own in evidence.signals.items() if own.kind != left_out}
            auroc = _judged(method, replace(evidence, signals=kept), cases)["auroc"]
            yield f"without {left_out}", name, auroc


def _error_on_measures(method: GadMorePlus, graphs: Mapping[str, _Measured]) -> Iterator[Cell]:
    """GAD-MoRE's error when it reconstructs the measures of behaviour beside the attributes."""
    for name, (graph, cases, evidence) in graphs.items():
        surprise, _ = reconstruction_signal(
            method.reconstruction.assess(AnalysedGraph(graph)).scores
        )
        yield (
            "error on the measures, alone",
            name,
            percent(surprise[cases.nodes], cases.labels)["auroc"],
        )
        error = replace(evidence.signals[RECONSTRUCTION_SIGNAL], surprise=surprise)
        swapped = replace(evidence, signals=evidence.signals | {RECONSTRUCTION_SIGNAL: error})
        yield "error on the measures, as evidence", name, _judged(method, swapped, cases)["auroc"]


def _agreement_when_relabelled(method: GadMorePlus, own: _Measured) -> float:
    order = np.random.default_rng(0).permutation(own.graph.num_nodes)
    relabelled = _scores(method, _evidence(method, subgraph(own.graph, order)))
    return stats.spearmanr(relabelled, _scores(method, own.evidence)[order]).statistic


def _planted_kinds(method: GadMorePlus, graphs: Mapping[str, LabelledGraph]) -> Iterator[Cell]:
    hosts = {name: subgraph(own.graph, np.flatnonzero(~own.labels)) for name, own in graphs.items()}
    # The hosts are all bags of words.
    for kind in (name for name, own in ANOMALY_KINDS.items() if own.odds_in_words):
        for name, host in hosts.items():
            for draw in range(_DRAWS):
                task = plant(host, [kind], 0.03, np.random.default_rng(draw))
                scores = _scores(method, _evidence(method, task.graph))
                yield kind, name, percent(scores, task.labels)["auroc"]


if __name__ == "__main__":
    main()
