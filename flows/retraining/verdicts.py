"""The labels of training graphs and monitors: most teach the new model, and the rest judge it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError, UserError
from data_contracts.graph import Graph
from flows.home import cases_folder
from flows.progress import log
from flows.scoring.folders import GraphFiles
from flows.scoring.labels import verdicts_of
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.learning import KnownNodes, columns_of, known_nodes, lesson_from
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.methods.model_file import load_model, save_model
from gadmore_core.monitoring import Monitor

_ONE_HELD_OUT_IN = 4


class Split(NamedTuple):
    """The labels of one training graph or monitor. The held-out ones have both classes."""

    name: str
    read: Callable[[], Graph]
    taught: KnownNodes
    held_out: KnownNodes


def split_of(files: GraphFiles, options: Mapping[str, Any]) -> Split | None:
    """None if the graph has no labels, or too few to judge what they would teach."""
    if files.labels is None and not files.is_matrix_file:
        return None
    node_ids = files.read(options).node_ids
    try:
        known = verdicts_of(files, node_ids, options)
    except InvalidDataError:
        if files.labels:
            raise
        return None  # A matrix file need not hold labels.
    return _split(files.name, partial(files.read, options), node_ids, known)


def split_of_monitor(name: str) -> Split | None:
    """The same for the verdicts on a monitor's window."""
    monitor = existing_monitor(name)
    graph = monitor.graph()  # Read once, since the monitor may move on during the training.
    if (labels := monitor.labels(graph)).empty:
        log.warning("The monitor %s has no verdicts on the nodes in its window", name)
        return None
    known = known_nodes(labels, graph.node_ids)
    return _split(f"the monitor {name}", lambda: graph, graph.node_ids, known)


def existing_monitor(name: str) -> Monitor:
    """The monitor of this name, which is not created if there is none."""
    if not (folder := cases_folder(name)).is_dir():
        raise UserError(f"there is no monitor {name!r}; gadmore monitor --name makes one")
    return Monitor(folder)


def _split(
    name: str, read: Callable[[], Graph], node_ids: pd.Index, known: KnownNodes
) -> Split | None:
    """A hash of its id decides where a node goes.

    So it goes the same way every week, and the champion has not learned from the labels that it is
    judged on either.
    """
    ids = node_ids.take(known.nodes).astype(str).to_numpy(object)
    is_held_out = pd.util.hash_array(ids) % _ONE_HELD_OUT_IN == 0
    taught, held_out = (known.take(np.flatnonzero(own)) for own in (~is_held_out, is_held_out))
    if len(np.unique(held_out.labels)) < 2 or not len(taught.nodes):
        log.warning(
            "Not learning from the labels of %s: the quarter that is held out to judge the model "
            "needs both anomalous and normal nodes",
            name,
        )
        return None
    return Split(name, read, taught, held_out)


def teach(weights: Path, splits: Sequence[Split]) -> None:
    """Add to the model file one lesson for each set of columns that the graphs have."""
    method = load_model(weights)
    assert isinstance(method, GadMorePlus)
    by_columns = defaultdict(list)
    for _, read, taught, _ in splits:
        graph = read()
        columns = frozenset(name.casefold() for name in columns_of(graph))
        by_columns[columns].append((method.study(AnalysedGraph(graph)), taught))
    # The champion scores every graph that it is given, so it cannot insist on any columns.
    lessons = [replace(lesson_from(own), is_optional=True) for own in by_columns.values()]
    save_model(method.taught(*lessons), weights)
