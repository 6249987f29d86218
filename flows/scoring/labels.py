"""The labels that come with a graph in a folder."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from flows.scoring.folders import GraphFiles
from gadmore_core.evaluation.cases import with_both_classes
from gadmore_core.learning import KnownNodes, known_nodes
from gadmore_core.reading import read_labelled_graph, read_labels


def verdicts_of(files: GraphFiles, node_ids: pd.Index, options: Mapping[str, Any]) -> KnownNodes:
    """The labelled nodes of a graph.

    Args:
        files: A graph with a file of labels, or a matrix file that holds its own.
        node_ids: The ids of the graph's nodes.
        options: How to read tables.
    """
    source = files.labels_file()
    if files.labels is None:
        labels = read_labelled_graph(source).labels
        return KnownNodes(np.arange(len(labels)), labels)
    encoding, date_order = options.get("encoding", "utf-8"), options.get("date_order")
    table = read_labels(source, encoding=encoding, date_order=date_order)
    try:
        return known_nodes(table, node_ids)
    except InvalidDataError as error:
        raise InvalidDataError(f"{source}: {error}") from error


def labels_of(files: GraphFiles, node_ids: pd.Index, options: Mapping[str, Any]) -> KnownNodes:
    """Like `verdicts_of`, but checked so that they can judge a ranking."""
    known = verdicts_of(files, node_ids, options)
    try:
        return with_both_classes(known)
    except InvalidDataError as error:
        raise InvalidDataError(f"{files.labels_file()}: {error}") from error
