"""The labels that a user gives, checked against the graph."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.limits import MAX_KNOWN_NODES


class KnownNodes(NamedTuple):
    nodes: Array  # [known]
    labels: Array  # [known], bool, true for an anomaly


def known_nodes(labels: Mapping[int, int] | pd.Series | pd.DataFrame, num_nodes: int) -> KnownNodes:
    """From node id to label, or from a table with the columns `node_id` and `label`."""
    if isinstance(labels, pd.DataFrame):
        if not {"node_id", "label"} <= set(labels.columns):
            raise InvalidDataError(
                f"the labels need the columns node_id and label, but have {list(labels.columns)}"
            )
        labels = labels.set_index("node_id")["label"]
    checked: dict[int, bool] = {}
    for node, label in labels.items():
        if not (isinstance(node, int | np.integer) and 0 <= node < num_nodes):
            raise InvalidDataError(
                f"a label names node {node!r}, but the nodes are numbered 0 to {num_nodes - 1}"
            )
        if pd.isna(label) or label not in (0, 1):
            raise InvalidDataError(
                f"node {node} has the label {label!r}; use 1 for anomalous and 0 for normal"
            )
        if checked.setdefault(int(node), bool(label)) != bool(label):
            raise InvalidDataError(f"node {node} is labelled both anomalous and normal")
    if not checked:
        raise InvalidDataError("adapting needs at least one labelled node")
    if len(checked) > MAX_KNOWN_NODES:
        raise InvalidDataError(
            f"adapting takes at most {MAX_KNOWN_NODES:,} labels, not {len(checked):,}; "
            "keep the anomalies and a sample of the normal nodes"
        )
    return KnownNodes(np.array(list(checked)), np.array(list(checked.values())))
