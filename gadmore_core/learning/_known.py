"""The labels that a user gives, checked against the graph."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.id_spellings import comparable_ids
from data_contracts.limits import MAX_KNOWN_NODES

Labels: TypeAlias = Mapping[Any, int] | pd.Series | pd.DataFrame


class KnownNodes(NamedTuple):
    nodes: Array  # [known]
    labels: Array  # [known], bool, true for an anomaly


def known_nodes(labels: Labels, node_ids: pd.Index, limit: int = MAX_KNOWN_NODES) -> KnownNodes:
    """From node id to label, or from a table with the columns `node_id` and `label`."""
    if isinstance(labels, pd.DataFrame):
        if not {"node_id", "label"} <= set(labels.columns):
            raise InvalidDataError(
                f"the labels need the columns node_id and label, but have {list(labels.columns)}"
            )
        labels = labels.set_index("node_id")["label"]
    checked: dict[int, bool] = {}
    pairs = list(labels.items())
    positions = positions_of([node for node, _ in pairs], node_ids)
    for (node, label), position in zip(pairs, positions, strict=True):
        if position < 0:
            raise InvalidDataError(
                f"a label names node {node!r}, but the graph has no such node; its ids are like "
                f"{str(node_ids[0])!r}. Remove such labels ({(positions < 0).sum():,})"
            )
        if pd.isna(label) or label not in (0, 1):
            raise InvalidDataError(
                f"node {node} has the label {label!r}; use 1 for anomalous and 0 for normal"
            )
        if checked.setdefault(int(position), bool(label)) != bool(label):
            raise InvalidDataError(f"node {node} is labelled both anomalous and normal")
    if not checked:
        raise InvalidDataError("adapting needs at least one labelled node")
    if len(checked) > limit:
        raise InvalidDataError(
            f"adapting takes at most {limit:,} labels, not {len(checked):,}; "
            "keep the anomalies and a sample of the normal nodes"
        )
    return KnownNodes(np.array(list(checked)), np.array(list(checked.values())))


def positions_of(nodes: list[Any], node_ids: pd.Index) -> Array:
    """Each of these ids' position among `node_ids`, or -1.

    Ids match as text, since a CSV file cannot say whether 17 is a number.
    """
    spelled = node_ids.map(str) if node_ids.dtype == object else node_ids.astype(str)
    if not spelled.is_unique:
        return node_ids.get_indexer(pd.Index(nodes, dtype=object, tupleize_cols=False))
    wanted = [str(node) for node in nodes]
    positions = spelled.get_indexer(wanted)
    if (positions < 0).any():  # a wallet's address may be labelled in another letter case
        known, asked = (
            comparable_ids(pa.array(list(ids), pa.string())) for ids in (spelled, wanted)
        )
        positions = np.where(positions < 0, pc.index_in(asked, known).fill_null(-1), positions)
    return positions
