"""The Parquet tables: their columns, their rules, and one reader and writer for all."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from data_contracts.errors import InvalidDataError, reading
from data_contracts.storage.atomic import atomic_file
from data_contracts.storage.formats import Format


@dataclass(frozen=True)
class TableContract:
    """No cell is empty and every number is finite. Columns beyond `columns` are kept."""

    format: Format
    columns: Mapping[str, pa.DataType | None]  # None lets a column keep the type that it has
    key: tuple[str, ...] = ()  # columns that together identify a row
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    optional: tuple[str, ...] = ()  # columns whose cells may be empty

    def write(self, path: Path, columns: Any) -> None:
        """Check and store a DataFrame, or a mapping from names to columns."""
        table = pa.table({name: pa.array(columns[name]) for name in columns})
        table = self._checked(table).replace_schema_metadata(self.format.stamp)
        with atomic_file(path) as scratch:
            pq.write_table(table, scratch, use_dictionary=False)

    def read(self, path: Path) -> pa.Table:
        with reading(path, f"a {self.format.name} table"), pq.ParquetFile(path) as file:
            metadata = file.schema_arrow.metadata or {}
            self.format.check({key.decode(): value.decode() for key, value in metadata.items()})
            return self._checked(file.read())

    def _checked(self, table: pa.Table) -> pa.Table:
        for name, kind in self.columns.items():
            if name not in table.column_names:
                raise InvalidDataError(f"a {self.format.name} table needs the column {name}")
            try:
                typed = table[name] if kind is None else table[name].cast(kind)
            except pa.ArrowException as error:
                raise InvalidDataError(f"column {name} must be {kind}: {error}") from error
            table = table.set_column(table.column_names.index(name), name, typed)
        for name in table.column_names:
            self._check_cells(
                name, table[name].drop_null() if name in self.optional else table[name]
            )
        if self.key and table.group_by(list(self.key)).aggregate([]).num_rows < table.num_rows:
            raise InvalidDataError(f"two rows have the same {', '.join(self.key)}")
        return table

    def _check_cells(self, name: str, column: pa.ChunkedArray) -> None:
        if column.null_count:
            row = np.flatnonzero(column.is_null().to_numpy())[0]
            raise InvalidDataError(f"column {name} is empty in row {row}")
        if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
            values = column.to_numpy()
            low, high = self.bounds.get(name, (-np.inf, np.inf))
            valid = np.isfinite(values) & (values >= low) & (values <= high)
            if not valid.all():
                row = np.flatnonzero(~valid)[0]
                raise InvalidDataError(
                    f"column {name} holds {values[row]} in row {row}; "
                    f"it must be finite and from {low} to {high}"
                )


_FROM_ZERO = (0, np.inf)

NODES = TableContract(
    Format("nodes", 1), {"node_id": pa.int64()}, key=("node_id",), bounds={"node_id": _FROM_ZERO}
)
EDGES = TableContract(
    Format("edges", 1),
    {"source": pa.int64(), "target": pa.int64()},
    bounds={"source": _FROM_ZERO, "target": _FROM_ZERO},
)
LABELS = TableContract(
    Format("labels", 1),
    {"node_id": pa.int64(), "label": pa.int8()},
    key=("node_id",),
    bounds={"label": (0, 1)},
)
SCORES = TableContract(
    Format("scores", 1),
    {"node_id": None, "score": pa.float64(), "rank": pa.int64()},
    key=("node_id",),
    bounds={"rank": (1, np.inf)},
)
RESULTS = TableContract(
    Format("results", 1),
    {
        "method": pa.string(),
        "dataset": pa.string(),
        "seed": pa.int64(),
        "auroc": pa.float64(),
        "auprc": pa.float64(),
    },
    key=("method", "dataset", "seed"),
    bounds={"auroc": (0, 1), "auprc": (0, 1)},
)
FIGURES = TableContract(
    Format("figures", 1), {"name": pa.string(), "step": pa.int64(), "value": pa.float64()}
)
COSTS = TableContract(
    Format("costs", 1),
    {
        "method": pa.string(),
        "seed": pa.int64(),
        "train_seconds": pa.float64(),
        "score_seconds": pa.float64(),
        "peak_gib": pa.float64(),
    },
    key=("method", "seed"),
)
SUMMARY = TableContract(
    Format("summary", 1),
    {
        **dict.fromkeys(("method", "dataset"), pa.string()),
        "seeds": pa.int64(),
        **dict.fromkeys(("mean", "std", "paper_mean", "paper_std"), pa.float64()),
    },
    key=("method", "dataset"),
    optional=("paper_mean", "paper_std"),
)
CURVATURE = TableContract(
    Format("curvature", 1),
    {"detector": pa.string(), **dict.fromkeys(("curvature", "auroc", "auprc"), pa.float64())},
)
EVALUATION = TableContract(
    Format("evaluation", 1),
    dict.fromkeys(("role", "ranking", "metric"), pa.string())
    | dict.fromkeys(("value", "low", "high"), pa.float64()),
    key=("role", "ranking", "metric"),
)
