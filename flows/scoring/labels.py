"""The labels that come with a graph in a folder, checked so that they can judge a ranking."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.wording import counted
from flows.scoring.folders import GraphFiles
from gadmore_core.learning import KnownNodes, known_nodes, positions_of
from gadmore_core.reading import read_labelled_graph, read_labels


def labels_of(
    files: GraphFiles, node_ids: pd.Index, options: Mapping[str, Any], *, skip_unknown: bool = False
) -> tuple[KnownNodes, int]:
    """The labelled nodes, which include both classes, and the number of labels that were skipped.

    Args:
        files: A graph with a file of labels, or a matrix file that holds its own.
        node_ids: The ids of the graph's nodes.
        options: How to read tables.
        skip_unknown: Whether to skip a label whose id is not in the graph, and not refuse it.
    """
    source, skipped = files.labels_file(), 0
    if files.labels is None:
        known = all_known(read_labelled_graph(source).labels)
    else:
        table = read_labels(source, encoding=options.get("encoding", "utf-8"))
        if skip_unknown:
            is_found = positions_of(table["node_id"].tolist(), node_ids) >= 0
            # If no id matches, they are spelled in another way, and the refusal shows how.
            if is_found.any():
                table, skipped = table[is_found], int((~is_found).sum())
        try:
            known = known_nodes(table, node_ids, limit=len(node_ids))
        except InvalidDataError as error:
            raise InvalidDataError(f"{source}: {error}") from error
    if known.labels.all() or not known.labels.any():
        raise InvalidDataError(
            f"{source}: evaluation needs both anomalous and normal nodes, but only "
            f"{counted(len(known.nodes), 'anomalous node' if known.labels[0] else 'normal node')} "
            "of the graph had a label"
        )
    return known, skipped


def all_known(labels: Array) -> KnownNodes:
    """Every node, given one label for each in `labels`."""
    return KnownNodes(np.arange(len(labels)), labels)
