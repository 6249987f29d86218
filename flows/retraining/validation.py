"""The graphs that decide between two models, and each model's figures on them."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from data_contracts.graph import Array, Graph
from flows.datasets.catalogue import CATALOGUE, TARGET_SHAPES, RemoteFile
from flows.datasets.download import git_blob_id
from flows.retraining.verdicts import Split
from flows.scoring.folders import GraphFiles
from flows.scoring.labels import labels_of
from gadmore_core.detector import Detector
from gadmore_core.evaluation.cases import every_node_judged
from gadmore_core.evaluation.metrics import detection_metrics
from gadmore_core.learning import KnownNodes
from gadmore_core.numerics.adjacency import undirected_adjacency, without_loops
from gadmore_core.scoring.practice import random_task

NUM_GENERATED = 16

_TARGET_FILES = {
    dataset.origin.git_blob_id
    for dataset in CATALOGUE
    if dataset.role != "source" and isinstance(dataset.origin, RemoteFile)
}


def shape_of(graph: Graph) -> str:
    """A digest of the degrees, which knows a graph again in another format or numbering."""
    degrees = np.sort(np.diff(without_loops(undirected_adjacency(graph)).indptr))
    return hashlib.sha256(degrees[degrees > 0].astype("<i8").tobytes()).hexdigest()[:16]


def why_unfit(
    files: GraphFiles, options: Mapping[str, Any], trained: Collection[str]
) -> str | None:
    """Why a user's labelled graph may not judge a model that `trained` on these shapes."""
    shape = shape_of(_labelled(files, options)[0])
    if shape in trained:
        return "this model or the champion trained on it"
    is_target_file = files.path.is_file() and git_blob_id(files.path) in _TARGET_FILES
    if shape in TARGET_SHAPES.values() or is_target_file:
        return "it is a target of the benchmark"
    return None


def validation_results(
    detectors: Mapping[str, Detector], own: Sequence[GraphFiles | Split], options: Mapping[str, Any]
) -> pd.DataFrame:
    """`model`, `set`, `graph`, `auroc` and `auprc`, on the nodes that have a label."""
    rows = []
    for group, name, graph, known in _graphs(own, options):
        for model, detector in detectors.items():
            scores = _in_order_of_node(detector.score(graph), graph)[known.nodes]
            metrics = detection_metrics(scores, known.labels)
            rows.append({"model": model, "set": group, "graph": name, **metrics})
    return pd.DataFrame(rows)


def _graphs(
    own: Sequence[GraphFiles | Split], options: Mapping[str, Any]
) -> Iterator[tuple[str, str, Graph, KnownNodes]]:
    for index in range(NUM_GENERATED):
        # Training draws its practice graphs from seeds without a spawn key, and so never these.
        task, kinds = random_task(
            [], np.random.default_rng(np.random.SeedSequence(0, spawn_key=[index]))
        )
        name = f"{index + 1}: {', '.join(kinds)}"
        yield "generated", name, task.graph, every_node_judged(task.labels)
    for one in own:
        if isinstance(one, Split):
            yield "own", f"{one.name} (held out)", one.read(), one.held_out
        else:
            yield "own", one.name, *_labelled(one, options)


def _labelled(files: GraphFiles, options: Mapping[str, Any]) -> tuple[Graph, KnownNodes]:
    graph = files.read(options)
    return graph, labels_of(files, graph.node_ids, options)


def _in_order_of_node(ranking: pd.DataFrame, graph: Graph) -> Array:
    scores = np.empty(graph.num_nodes)
    scores[graph.node_ids.get_indexer(ranking["node_id"])] = ranking["score"]
    return scores
