"""A trained model, and its scores for one target, each with what it cost."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from data_contracts.storage.tables import FIGURES, SCORES
from data_contracts.storage.tensors import MODEL, read_tensors
from flows.cache._code import code_digest
from flows.cache._entries import Entry, cached
from flows.cache._graphs import load_graph, load_labels
from flows.cache._prepared import load_prepared
from flows.cost import measured
from flows.gpu import gpu_turn
from flows.home import home
from gadmore_core.epochs import Epoch, EpochListener
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.findings.ranking import ranked_scores
from gadmore_core.learning import KnownNodes
from gadmore_core.methods.interface import Method
from gadmore_core.methods.model_file import save_model

MODEL_FILE, SCORES_FILE, _FIGURES = "model.safetensors", "scores.parquet", "figures.parquet"


class SourceEntries(NamedTuple):
    prepared: Entry
    validated: Entry | None = None  # holds the labels, which only a supervised method is given


def cached_model(
    method: Method[Any], seed: int, sources: Sequence[SourceEntries], on_epoch: EpochListener
) -> Entry:
    def build(folder: Path) -> None:
        history: list[tuple[str, int, float]] = []

        def record(epoch: Epoch) -> None:
            history.extend((name, epoch.number, value) for name, value in epoch.figures.items())
            on_epoch(epoch)

        with gpu_turn(), measured() as cost:
            graphs = [load_prepared(source.prepared) for source in sources]
            if method.uses_source_labels:
                labels = [load_labels(one.validated) for one in sources if one.validated]
                method.fit_with_labels(graphs, labels, seed, record)
            else:
                method.fit(graphs, seed, record)
        save_model(method, folder / MODEL_FILE)
        _write_figures(folder, cost, history)

    recipe = {
        "method": _described(method),
        "seed": seed,
        "sources": [source.prepared.folder.name for source in sources],
        "formats": [MODEL.stamp, FIGURES.format.stamp],
    }
    return cached(home() / "cache" / "models", recipe, build)


def cached_scores(
    method: Method[Any], model: Entry, validated: Entry, target: Entry, shots: Array
) -> Entry:
    """`shots` are normal nodes of the target, and reach only a method that takes them."""

    def build(folder: Path) -> None:
        with gpu_turn(), measured() as cost:
            restore(method, model)
            known = KnownNodes(shots, np.zeros(len(shots), bool)) if method.takes_shots else None
            found = method.assess(
                AnalysedGraph(load_graph(validated)), known, load_prepared(target)
            )
            scores = ranked_scores(found.scores, found.parts)
        SCORES.write(folder / SCORES_FILE, scores)
        _write_figures(folder, cost, [])

    recipe = {
        "method": _described(method),
        "model": model.folder.name,
        "target": target.folder.name,
        "shots": shots.tolist() if method.takes_shots else None,
        "formats": [SCORES.format.stamp, FIGURES.format.stamp],
    }
    return cached(home() / "cache" / "scores", recipe, build)


def restore(method: Method[Any], model: Entry) -> None:
    method.restore(read_tensors(model.folder / MODEL_FILE, MODEL).arrays)


def load_scores(entry: Entry) -> Array:
    """In order of node."""
    return SCORES.read(entry.folder / SCORES_FILE).sort_by("node_id")["score"].to_numpy()


def load_figures(entry: Entry) -> pd.DataFrame:
    """`name`, `step` and `value`: the cost at step 0, and a model's figures for each epoch."""
    return FIGURES.read(entry.folder / _FIGURES).to_pandas()


def _described(method: Method[Any]) -> dict[str, Any]:
    code = code_digest(type(method).__module__)
    return {"name": method.name, "settings": method.settings.flat(), "code": code}


def _write_figures(
    folder: Path, cost: dict[str, float], history: list[tuple[str, int, float]]
) -> None:
    rows = [(name, 0, value) for name, value in cost.items()] + history
    FIGURES.write(folder / _FIGURES, pd.DataFrame(rows, columns=list(FIGURES.columns)))
