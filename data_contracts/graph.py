"""A validated attributed graph, and the labels that travel beside it."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from data_contracts.audit import Audit
from data_contracts.errors import InvalidDataError
from data_contracts.limits import (
    MAX_FEATURE_MAGNITUDE,
    MAX_FEATURES,
    check_graph_size,
    check_limit,
)
from data_contracts.records import Column, Origin, Records

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Array | sparse.csr_array

_REAL_KINDS = "biuf"


class Graph:
    """Node features and edges, checked once. It never holds labels.

    `x` is float32 `[num_nodes, num_features]`, dense or CSR. `edge_index` is int64
    `[2, num_edges]` and keeps the direction, repeats and self-loops that it was given.
    A graph from tables keeps their columns in `records`, and its `x` has none.
    """

    def __init__(
        self,
        *,
        x: Any,
        edge_index: Any,
        node_ids: pd.Index | None = None,
        records: Records | None = None,
        audit: Audit | None = None,
    ) -> None:
        self.x: Matrix = _checked_features(x)
        self.edge_index: Array = _checked_edges(edge_index, self.num_nodes)
        self.node_ids = pd.RangeIndex(self.num_nodes) if node_ids is None else node_ids
        self.records = records or Records()
        self.audit = audit or Audit()

    @property
    def num_nodes(self) -> int:
        return self.x.shape[0]

    @property
    def num_features(self) -> int:
        return self.x.shape[1] + len(self.records.node_columns)

    @property
    def num_edges(self) -> int:
        return self.edge_index.shape[1]

    @property
    def event_ends(self) -> Array:
        """Each event's source and target, or NOBODY. A matrix's events are its edges."""
        return self.edge_index if self.records.ends is None else self.records.ends

    def event_ids(self) -> pa.ChunkedArray:
        """Each event's id, as text or as a whole number.

        It is the user's own id, or else the row. In a table of parts, the row follows the name of
        its part, as in `march.csv:17`.
        """
        return self._origin().event_ids()

    def _origin(self) -> Origin:
        return self.records.origin or Origin("", np.arange(self.num_edges))

    def events(self) -> pd.DataFrame:
        """One row for each event, as it was understood.

        `event_id` is as in `event_ids`, and `file` and `row` say where the event stands. `source`
        paid or acted on `target`, and either is empty if the export does not know it. `amount`,
        `currency`, `time` and `status` are there if the table has them. Only a `completed` event
        moved money.
        """
        records, origin = self.records, self._origin()
        ids = self.event_ids().to_pandas()
        files = (origin.file or None) if origin.parts is None else origin.parts.to_pandas()
        table = pd.DataFrame({"event_id": ids, "file": files, "row": origin.rows})
        node_ids = pd.Series(self.node_ids).convert_dtypes().array
        for name, end in zip(("source", "target"), self.event_ends, strict=True):
            table[name] = node_ids.take(end, allow_fill=True)
        for name in ("amount", "currency", "time", "status"):
            if column := getattr(records, name):
                table[name] = _as_series(column)
        return table.assign(completed=records.completed())

    def same_as(self, other: "Graph") -> bool:
        """Whether both hold the same nodes, and the same edges in the same order."""
        return self is other or (
            self.x.shape == other.x.shape
            and np.array_equal(self.edge_index, other.edge_index)
            and not (self.x != other.x).sum()
            and self.node_ids.equals(other.node_ids)
            and self.records.same_as(other.records)
        )

    def checksum(self) -> int:
        """A quick sign of whether a caller has since changed the arrays that it gave."""
        values = self.x.data if isinstance(self.x, sparse.csr_array) else self.x
        cells = [array.ravel("K").view(np.uint32) for array in (values, self.edge_index)]
        # Sums of short runs are several times as fast as a hash of every byte.
        sums = (np.add.reduceat(own, np.arange(0, len(own), 251), dtype=np.uint32) for own in cells)
        return hash(tuple(own.tobytes() for own in sums))

    def __repr__(self) -> str:
        return (
            f"Graph({self.num_nodes} nodes, {self.num_edges} edges, {self.num_features} features)"
        )


@dataclass(frozen=True)
class LabelledGraph:
    """A graph and its labels, kept apart so that scoring cannot see the labels."""

    graph: Graph
    labels: Array  # [num_nodes], bool, true for an anomaly


def attach_labels(graph: Graph, values: Any) -> LabelledGraph:
    """Pair a graph with one label per node. Any non-zero value marks an anomaly."""
    labels = _real_array(values.toarray() if sparse.issparse(values) else values, "labels")
    if labels.size != graph.num_nodes or graph.num_nodes not in labels.shape:
        raise InvalidDataError(
            f"the labels have shape {labels.shape}, but the graph has {graph.num_nodes} nodes; "
            "give one label per node"
        )
    labels = labels.ravel()
    if not np.isfinite(labels).all():
        node = np.flatnonzero(~np.isfinite(labels))[0]
        raise InvalidDataError(f"the label of node {node} is {labels[node]}; use 0 or 1")
    return LabelledGraph(graph, labels != 0)


def checked_sparse(matrix: Any, what: str) -> sparse.csr_array:
    """A canonical CSR copy. SciPy trusts stored indices, so wrong ones would crash the process."""
    if matrix.format in ("csr", "csc"):
        try:
            matrix.check_format(full_check=True)
        except ValueError as error:
            raise InvalidDataError(f"the {what} are a damaged sparse matrix: {error}") from error
    canonical = sparse.csr_array(matrix, copy=True)
    canonical.sum_duplicates()
    canonical.eliminate_zeros()
    return canonical


def _as_series(column: Column) -> Any:
    if column.kind == "category":
        return pd.Categorical(np.array([*column.levels, None])[column.codes()])
    if column.kind == "date":
        times = pd.to_datetime((1e6 * column.values).round(), unit="us", utc=bool(column.zones))
        return times.tz_convert(column.zones[0].zone) if len(column.zones) == 1 else times
    return column.values


def _real_array(values: Any, what: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InvalidDataError(f"the {what} must have rows of equal length") from error
    if array.dtype.kind not in _REAL_KINDS:
        raise InvalidDataError(f"the {what} must be real numbers, not {array.dtype}")
    return array


def _checked_features(x: Any) -> Matrix:
    if not sparse.issparse(x):
        x = _real_array(x, "features")
    if x.ndim != 2 or x.shape[0] == 0:
        raise InvalidDataError(
            f"the features must be a matrix with one row per node, not of shape {x.shape}"
        )
    check_graph_size(x.shape[0], edges=0)
    check_limit(x.shape[1], MAX_FEATURES, "features", "leave out the rarest")
    if sparse.issparse(x):
        x = checked_sparse(x, "features")
    _check_feature_values(x)
    return x.astype(np.float32, copy=False)


def _check_feature_values(x: Matrix) -> None:
    values = _real_array(x.data, "features") if isinstance(x, sparse.csr_array) else x
    lowest, highest = float(values.min(initial=0)), float(values.max(initial=0))
    if lowest >= -MAX_FEATURE_MAGNITUDE and highest <= MAX_FEATURE_MAGNITUDE:  # false for NaN
        return
    entries = sparse.coo_array(x.astype(np.float64))
    first = np.flatnonzero(~(np.abs(entries.data) <= MAX_FEATURE_MAGNITUDE))[0]
    raise InvalidDataError(
        f"feature {entries.col[first]} of node {entries.row[first]} is {entries.data[first]:g}; "
        f"features must be finite and at most {MAX_FEATURE_MAGNITUDE:g} in size"
    )


def _checked_edges(edge_index: Any, num_nodes: int) -> Array:
    edges = _real_array(edge_index, "edges")
    if edges.size == 0:
        return np.empty((2, 0), dtype=np.int64)
    if edges.ndim != 2 or edges.shape[0] != 2:
        raise InvalidDataError(f"edge_index must have shape [2, num_edges], not {edges.shape}")
    check_graph_size(num_nodes, edges.shape[1])
    is_whole = edges.dtype.kind != "f" or (edges == np.floor(edges)).all()
    if not (is_whole and edges.min() >= 0 and edges.max() < num_nodes):
        valid = (edges >= 0) & (edges < num_nodes) & (edges == np.floor(edges))
        edge, end = np.argwhere(~valid.T)[0]
        raise InvalidDataError(
            f"edge {edge} names node {edges[end, edge]}, but the nodes are the rows of the "
            f"features, numbered 0 to {num_nodes - 1}"
        )
    return np.ascontiguousarray(edges, dtype=np.int64)
