"""A graph's attributes as named columns, and the columns that a saved lesson depends on."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import sparse

from data_contracts.graph import Array, Graph, Matrix
from data_contracts.records import MIN_PEERS, Column
from gadmore_core.features import dense
from gadmore_core.numerics.adjacency import reciprocal_or_zero
from gadmore_core.numerics.parallel import filled
from gadmore_core.numerics.principal_components import principal_components

Source = tuple[str, Callable[[], Array]]  # a column's name, and a way to get its values

_MAX_WIDTH, _COMPONENTS = 128, 32  # A wider matrix is replaced by its principal components.
_MAX_LEVELS = 16


def columns_of(graph: Graph) -> list[str]:
    """What the export has to learn from, as a message would name it."""
    records = graph.records
    of_events = (records.amount, records.rating, records.time)
    columns = (*records.node_columns, *of_events, *records.identifiers, *records.other_edge_columns)
    names = [f"column {column.name}" for column in columns if column]
    return names + [f"matrix of {graph.x.shape[1]:,} features"] * (graph.x.shape[1] > 0)


def axes_of(x: Matrix) -> Array:
    """`[features, components]`, which is empty for a matrix that is narrow enough as it is."""
    if x.shape[1] <= _MAX_WIDTH:
        return np.empty((0, 0), np.float32)
    x, scale = _evened(x)
    components = principal_components(x, scale, _COMPONENTS)
    axes = x.T @ (components * scale[:, None])
    return (axes * reciprocal_or_zero(np.linalg.norm(axes, axis=0))).astype(np.float32)


def attribute_sources(graph: Graph, axes: Array) -> Iterator[Source]:
    """The features, or their components along `axes`, and the columns of the node table."""
    if axes.size:
        x, scale = _evened(graph.x)
        matrix, noun = (x @ axes) * scale[:, None], "blend of features"
    else:
        matrix, noun = dense(graph.x), "feature"
    by_column = np.empty(matrix.shape[::-1], np.float32)
    filled(by_column.T, matrix.__getitem__)
    for index in range(len(by_column)):
        yield f"{noun} {index}", partial(by_column.__getitem__, index)
    for column in graph.records.node_columns:
        yield from _of_column(column)


def _of_column(column: Column) -> Iterator[Source]:
    if column.kind != "category":
        yield column.name, lambda: column.values
        return
    codes, gaps = column.codes(), column.values * 0
    counts = np.bincount(codes + 1, minlength=len(column.levels) + 1)[1:]

    def has(level: int) -> Array:
        return (codes == level) + gaps

    for level in np.flatnonzero(counts[:_MAX_LEVELS] >= min(MIN_PEERS, len(codes) // 20)):
        yield f"{column.name} = {' '.join(column.levels[level].split())}", partial(has, int(level))
    if len(column.levels) > _MAX_LEVELS:
        yield f"number with the same {column.name}", lambda: counts[codes] + gaps


def _evened(x: Matrix) -> tuple[Matrix, Array]:
    """The matrix with its large values damped, and the scale that gives each row length 1."""
    x = x.copy()
    values = x.data if isinstance(x, sparse.csr_array) else x
    np.arcsinh(values, out=values)
    return x, reciprocal_or_zero(np.sqrt((x * x).sum(axis=1), dtype=np.float64))
