"""The labelled nodes on which a ranking is judged."""

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.wording import counted
from gadmore_core.learning import KnownNodes, known_nodes


def cases_in(
    labels: pd.DataFrame, node_ids: pd.Index, *, rest_is_normal: bool = False
) -> KnownNodes:
    """Match a table of labels with a graph's nodes. Both classes must be among them.

    Args:
        labels: As `read_labels` returns them.
        node_ids: The ids of the graph's nodes.
        rest_is_normal: Judge the nodes without a label too, as normal ones.
    """
    cases = known_nodes(labels, node_ids)._replace(until=None)
    if rest_is_normal:
        nodes = np.arange(len(node_ids))
        cases = cases._replace(nodes=nodes, labels=np.isin(nodes, cases.nodes[cases.labels]))
    return with_both_classes(cases)


def every_node_judged(labels: Array) -> KnownNodes:
    """The cases of a graph that has one label for each node."""
    return with_both_classes(KnownNodes(np.arange(len(labels)), labels))


def with_both_classes(cases: KnownNodes) -> KnownNodes:
    """Return `cases`, or refuse them if they are all anomalous or all normal."""
    if cases.labels.all() or not cases.labels.any():
        nodes = counted(len(cases.nodes), "anomalous node" if cases.labels[0] else "normal node")
        raise InvalidDataError(
            f"evaluation needs both anomalous and normal nodes, but only {nodes} of the graph "
            "had a label"
        )
    return cases
