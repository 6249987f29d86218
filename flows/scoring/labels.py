"""The labels that come with a graph in a folder, checked so that they can judge a ranking."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from data_contracts.errors import InvalidDataError
from flows.scoring.folders import GraphFiles
from gadmore_core.evaluation.cases import Cases, cases_in, every_node_judged
from gadmore_core.reading import read_labelled_graph, read_labels


def labels_of(
    files: GraphFiles, node_ids: pd.Index, options: Mapping[str, Any], *, skip_absent: bool = False
) -> Cases:
    """The nodes of a graph that can be judged.

    Args:
        files: A graph with a file of labels, or a matrix file that holds its own.
        node_ids: The ids of the graph's nodes.
        options: How to read tables.
        skip_absent: Leave out a label whose id is not in the graph, and do not refuse it.
    """
    source = files.labels_file()
    if files.labels is None:
        return every_node_judged(read_labelled_graph(source).labels)
    table = read_labels(source, encoding=options.get("encoding", "utf-8"))
    try:
        return cases_in(table, node_ids, skip_absent=skip_absent)
    except InvalidDataError as error:
        raise InvalidDataError(f"{source}: {error}") from error
