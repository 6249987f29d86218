"""A node table's typed columns as numeric features."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph, Matrix
from data_contracts.records import DAY, Column
from gadmore_core.features._peers import Peers
from gadmore_core.parallel import filled

_MAX_LEVELS, _MIN_SHARE = 12, 0.05  # of a category whose levels each get a column


def feature_matrix(graph: Graph, peers: Peers) -> Matrix:
    """The graph's own matrix, and after it the features of its table's columns.

    A table of plain numbers gives exactly the matrix that holds them.
    """
    unlisted = unlisted_nodes(graph)  # one fact, and not one for each column
    derived = [
        feature if feature is column.values else feature.astype(np.float32)
        for column in graph.records.node_columns
        for feature in _features_of(column, unlisted, peers)
    ]
    derived += [unlisted.astype(np.float32)] if unlisted.any() else []
    if not derived:
        return graph.x
    if isinstance(graph.x, sparse.csr_array):
        return sparse.hstack([graph.x, np.stack(derived, axis=1, dtype=np.float32)], format="csr")
    own = graph.x

    def block(rows: slice) -> Array:
        return np.vstack([own[rows].T, *(feature[rows] for feature in derived)], dtype=np.float32).T

    x = np.empty((len(own), own.shape[1] + len(derived)), dtype=np.float32)
    return filled(x, block, min_rows=4096)


def unlisted_nodes(graph: Graph) -> Array:
    """Which nodes have nothing in a node table of several columns."""
    unlisted = np.full(graph.num_nodes, len(graph.records.node_columns) > 1)
    for column in graph.records.node_columns:
        if unlisted.any():
            unlisted &= np.isnan(column.values)
    return unlisted


def _features_of(column: Column, unlisted: Array, peers: Peers) -> Iterator[Array]:
    empty = np.isnan(column.values)
    if empty.all():
        return
    if column.kind == "category":
        codes = np.where(empty, len(column.levels) * ~unlisted, column.values).astype(np.int64)
        counts = np.bincount(codes, minlength=len(column.levels))
        # With many levels, a column for a few of them would make those few look unusual.
        least = _MIN_SHARE * len(codes) * (len(column.levels) > _MAX_LEVELS)
        yield from (
            codes == level for level in np.flatnonzero(counts[: len(column.levels)] > least)
        )
        if least:
            yield np.round(np.log(counts[codes] / np.median(counts[codes])))  # its rarity, roughly
    else:
        values = column.values
        if column.kind == "date":
            values = (np.nanmax(values) - values) / DAY
        if peers and column.kind != "boolean":
            yield np.nan_to_num(peers.standardised(values))
        else:
            yield np.where(empty, np.nanmedian(values), values) if empty.any() else values
    if (empty & ~unlisted).any():
        yield empty & ~unlisted
