"""A node table's typed columns as numeric features."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Matrix
from data_contracts.records import DAY, Column
from gadmore_core.features._peers import Peers
from gadmore_core.numerics.parallel import filled

_MAX_LEVELS, _MIN_SHARE = 12, 0.05  # of a category whose levels each get a column


def feature_matrix(own: Matrix, columns: Sequence[Column], peers: Peers) -> Matrix:
    """The nodes' own matrix, and after it the features of their table's columns.

    A table of plain numbers gives exactly the matrix that holds them.
    """
    derived = [
        feature if feature is column.values else feature.astype(np.float32)
        for column in columns
        for feature in _features_of(column, peers)
    ]
    if not derived:
        return own
    if isinstance(own, sparse.csr_array):
        return sparse.hstack([own, np.stack(derived, axis=1, dtype=np.float32)], format="csr")

    def block(rows: slice) -> Array:
        return np.vstack([own[rows].T, *(feature[rows] for feature in derived)], dtype=np.float32).T

    x = np.empty((len(own), own.shape[1] + len(derived)), dtype=np.float32)
    return filled(x, block, min_rows=4096)


def _features_of(column: Column, peers: Peers) -> Iterator[Array]:
    empty = np.isnan(column.values)
    if empty.all():
        return
    if column.kind == "category":
        codes = np.where(empty, len(column.levels), column.values).astype(np.int64)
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
    if empty.any():
        yield empty
