"""The labelled nodes on which a ranking is judged."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.wording import counted
from gadmore_core.learning import known_nodes, positions_of

_MIN_MATCHING = 0.1  # If a smaller share of the labels match, they belong to another graph.


class Cases(NamedTuple):
    """The nodes that are judged. They include both anomalous and normal ones."""

    nodes: Array
    labels: Array  # true for an anomaly
    num_absent: int = 0  # labels that were left out, since the graph does not have their ids


def cases_in(
    labels: pd.DataFrame,
    node_ids: pd.Index,
    *,
    skip_absent: bool = True,
    rest_is_normal: bool = False,
) -> Cases:
    """Match a table of labels with a graph's nodes.

    Args:
        labels: `node_id` and `label`, as `read_labels` returns them.
        node_ids: The ids of the graph's nodes.
        skip_absent: Leave out a label whose id is not in the graph, and do not refuse it.
        rest_is_normal: Judge the nodes without a label too, as normal ones.
    """
    present = positions_of(labels["node_id"].tolist(), node_ids) >= 0
    if present.mean() < _MIN_MATCHING:
        raise InvalidDataError(
            f"only {present.sum():,} of its {counted(len(labels), 'id')} are in the graph, whose "
            f"ids are like {str(node_ids[0])!r}; check that the files belong together"
        )
    matched = labels[present] if skip_absent else labels
    nodes, anomalous = known_nodes(matched, node_ids, limit=len(node_ids))
    if rest_is_normal:
        every_node = np.arange(len(node_ids))
        nodes, anomalous = every_node, np.isin(every_node, nodes[anomalous])
    return _with_both_classes(Cases(nodes, anomalous, len(labels) - len(matched)))


def every_node_judged(labels: Array) -> Cases:
    """The cases of a graph that has one label for each node."""
    return _with_both_classes(Cases(np.arange(len(labels)), labels))


def _with_both_classes(cases: Cases) -> Cases:
    """Return `cases`, or refuse them if they are all anomalous or all normal."""
    if cases.labels.all() or not cases.labels.any():
        nodes = counted(len(cases.nodes), "anomalous node" if cases.labels[0] else "normal node")
        raise InvalidDataError(
            f"evaluation needs both anomalous and normal nodes, but only {nodes} of the graph "
            "had a label"
        )
    return cases
