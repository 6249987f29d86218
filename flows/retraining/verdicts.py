"""The labels that come with training graphs: most teach the new model, and the rest judge it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from flows.progress import log
from flows.scoring.folders import GraphFiles
from flows.scoring.labels import verdicts_of
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.learning import KnownNodes, columns_of, lesson_from
from gadmore_core.methods.gadmore_plus import GadMorePlus
from gadmore_core.methods.model_file import load_model, save_model

_ONE_HELD_OUT_IN = 4


class Split(NamedTuple):
    """One training graph's labels. The held-out ones have both classes."""

    files: GraphFiles
    taught: KnownNodes
    held_out: KnownNodes


def split_of(files: GraphFiles, options: Mapping[str, Any]) -> Split | None:
    """None if the graph has no labels, or too few to judge what they would teach.

    A hash of its id decides where a node goes. So it goes the same way every week, and the
    champion has not learned from the labels that it is judged on either.
    """
    if files.labels is None and not files.is_matrix_file:
        return None
    node_ids = files.read(options).node_ids
    try:
        known = verdicts_of(files, node_ids, options)
    except InvalidDataError:
        if files.labels:
            raise
        return None  # A matrix file need not hold labels.
    ids = node_ids.take(known.nodes).astype(str).to_numpy(object)
    is_held_out = pd.util.hash_array(ids) % _ONE_HELD_OUT_IN == 0
    split = Split(files, *(known.take(np.flatnonzero(own)) for own in (~is_held_out, is_held_out)))
    if len(np.unique(split.held_out.labels)) < 2 or not len(split.taught.nodes):
        log.warning(
            "Not learning from the labels of %s: the quarter that is held out to judge the model "
            "needs both anomalous and normal nodes",
            files.name,
        )
        return None
    return split


def teach(weights: Path, splits: Sequence[Split], options: Mapping[str, Any]) -> None:
    """Add to the model file one lesson for each set of columns that the graphs have."""
    method = load_model(weights)
    assert isinstance(method, GadMorePlus)
    by_columns = defaultdict(list)
    for files, taught, _ in splits:
        graph = files.read(options)
        columns = frozenset(name.casefold() for name in columns_of(graph))
        by_columns[columns].append((method.study(AnalysedGraph(graph)), taught))
    # The champion scores every graph that it is given, so it cannot insist on any columns.
    lessons = [replace(lesson_from(own), is_optional=True) for own in by_columns.values()]
    save_model(method.taught(*lessons), weights)
