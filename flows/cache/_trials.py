"""A trained model, and its scores for one target, each with what it cost."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.storage.atomic import copy_file
from data_contracts.storage.manifests import file_digest
from data_contracts.storage.tables import SCORES
from data_contracts.storage.tensors import MODEL, read_matrices, read_tensors, write_matrices
from flows.cache._entries import Entry, cached
from flows.cache._figures import write_figures
from flows.cache._graphs import PinnedGraph, load_labels
from flows.cache._prepared import load_prepared
from flows.cost import measured
from flows.gpu import gpu_turn
from gadmore_core.epochs import Epoch, EpochListener
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings.ranking import ranked_scores
from gadmore_core.learning import KnownNodes
from gadmore_core.methods.interface import Method
from gadmore_core.methods.model_file import save_model

MODEL_FILE, SCORES_FILE, _BY_NODE = "model.safetensors", "scores.parquet", "by-node.safetensors"


class SourceEntries(NamedTuple):
    prepared: Entry
    labels: Entry | None = None  # Only a supervised method is given them.


def cached_model(
    method: Method[Any], seed: int, sources: Sequence[SourceEntries], on_epoch: EpochListener
) -> Entry:
    """A trained model.

    Args:
        method: The method to train.
        seed: The seed of the training.
        sources: The graphs to train on.
        on_epoch: Hears of each epoch, unless the model is in the cache.
    """
    labelled = [one.labels for one in sources if one.labels and method.uses_source_labels]

    def build(folder: Path) -> None:
        history: list[tuple[str, int, float]] = []

        def record(epoch: Epoch) -> None:
            history.extend((name, epoch.number, value) for name, value in epoch.figures.items())
            on_epoch(epoch)

        with gpu_turn(), measured() as cost:
            graphs = [load_prepared(source.prepared) for source in sources]
            if method.uses_source_labels:
                labels = [load_labels(entry).labels for entry in labelled]
                method.fit_with_labels(graphs, labels, seed, record)
            else:
                method.fit(graphs, seed, record)
        save_model(method, folder / MODEL_FILE)
        write_figures(folder, cost, history)

    recipe = {
        "method": _described(method),
        "seed": seed,
        "sources": [source.prepared.folder.name for source in sources],
        "labels": [entry.folder.name for entry in labelled],
    }
    return cached("models", recipe, build, code=[type(method).__module__])


def cached_weights(path: Path) -> Entry:
    """The model file at `path` in place of a trained model. Its training cost this run nothing."""

    def build(folder: Path) -> None:
        copy_file(path, folder / MODEL_FILE)
        write_figures(folder, {"seconds": 0.0, "peak_gib": 0.0})

    return cached("models", {"sha256": file_digest(path)}, build)


def cached_scores(
    method: Method[Any], model: Entry, graph: PinnedGraph, prepared: Entry, shots: Array
) -> Entry:
    """A model's scores for a target. Its table names the nodes by the graph's own ids.

    Args:
        method: The method that scores.
        model: Its weights.
        graph: The target.
        prepared: The target as this method prepared it.
        shots: Normal nodes of the target, which reach only a method that takes them.
    """

    def build(folder: Path) -> None:
        analysed = AnalysedGraph(graph.read())
        with gpu_turn(), measured() as cost:
            restore(method, model)
            known = KnownNodes(shots, np.zeros(len(shots), bool)) if method.takes_shots else None
            found = method.assess(analysed, known, load_prepared(prepared))
            table = ranked_scores(found.scores, found.parts)
        table["node_id"] = analysed.graph.node_ids.take(table["node_id"])
        SCORES.write(folder / SCORES_FILE, table)
        write_matrices(folder / _BY_NODE, {"scores": found.scores.astype(np.float64)})
        write_figures(folder, cost)

    recipe = {
        "method": _described(method),
        "model": model.folder.name,
        "target": prepared.folder.name,
        "shots": shots.tolist() if method.takes_shots else None,
    }
    return cached("scores", recipe, build, code=[type(method).__module__])


def restore(method: Method[Any], model: Entry) -> None:
    """Give `method` the weights in the entry `model`."""
    method.restore(read_tensors(model.folder / MODEL_FILE, MODEL).arrays)


def load_scores(entry: Entry) -> Array:
    """The scores of an entry from `cached_scores`, in order of node."""
    return read_matrices(entry.folder / _BY_NODE)["scores"]


def _described(method: Method[Any]) -> dict[str, Any]:
    return {"name": method.name, "settings": method.settings.flat()}
