"""The rows that a monitor has taken in, with their cells as the files had them.

What a cell means is inferred from the whole table: whether 007 is a number, which way round a date
is, or which payment a reversal undoes. So nothing that was inferred is kept in place of a cell, and
each run reads the whole window as `gadmore score` would read its files together.
"""

import json
import os
from collections import Counter
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from data_contracts.errors import reading
from data_contracts.graph import Array, Graph
from data_contracts.read_options import ReadOptions
from data_contracts.storage.formats import Format
from gadmore_core.reading import graph_of_tables
from gadmore_core.reading.sheets import Sheet, joined_parts

HISTORY = Format("history", 1)

_NAME = "the window"
_LAYOUT = ("has_header", "separator", "is_two_sided", "is_sparse")
# No column of a user's has such a name, since a sheet's names have no space at their ends.
_FILE, _ROW, _TIME = " file", " row", " time"


@dataclass(frozen=True)
class History:
    """Rows in the order in which they came. Each version of each file is one part of the sheet."""

    sheet: Sheet
    # [rows], the time by which each leaves the window, in seconds. NaN until it has been read.
    times: Array

    def __len__(self) -> int:
        return len(self.times)

    @property
    def parts(self) -> Array:
        """Each row's part, as a position in `names`. Later parts have higher ones."""
        assert self.sheet.parts is not None
        return self.sheet.parts.indices.to_numpy()

    @property
    def names(self) -> list[str]:
        """The names of the parts."""
        assert self.sheet.parts is not None
        return self.sheet.parts.dictionary.to_pylist()

    @classmethod
    def joined(cls, earlier: "History | None", files: Mapping[str, Sheet]) -> Self:
        """The `earlier` rows, followed by those of `files`."""
        sheets = ({_NAME: earlier.sheet} if earlier else {}) | dict(files)
        sheet = joined_parts(_NAME, {name: _copy_of(one) for name, one in sheets.items()})
        times = np.full(len(sheet), np.nan)
        if earlier:
            assert sheet.parts is not None
            # The earlier rows keep the names of their own files.
            names = earlier.names + sheet.parts.dictionary[len(earlier.names) :].to_pylist()
            sheet.parts = pa.DictionaryArray.from_arrays(sheet.parts.indices, names)
            sheet.header, times[: len(earlier)] = earlier.sheet.header, earlier.times
        return cls(sheet, times)

    def without(self, rows: Array) -> Self:
        """Without the rows that are true in `rows`."""
        sheet = _copy_of(self.sheet)
        sheet.drop(rows, "")
        return type(self)(sheet, self.times[~rows])

    def graph(self, nodes: Sheet | None, options: ReadOptions) -> Graph:
        """Read the rows as one table."""
        sheet = _copy_of(self.sheet)
        sheet.left_out, sheet.size_in_file = Counter(), (len(sheet), len(sheet.columns))
        return graph_of_tables(sheet, None if nodes is None else _copy_of(nodes), options)

    def rows_of(self, graph: Graph) -> Array:
        """For each event of this history's graph, the position of its row."""
        origin = graph.records.origin
        assert origin is not None and origin.parts is not None
        places = self.parts.astype(np.int64) << 32 | self.sheet.row_numbers
        wanted = origin.parts.indices.to_numpy().astype(np.int64) << 32 | origin.rows
        return places.searchsorted(wanted)

    def save(self, path: Path) -> None:
        """Write one Parquet file, which names only the parts that still have rows."""
        is_used = np.bincount(self.parts, minlength=len(self.names)) > 0
        parts = (is_used.cumsum() - 1).astype(np.int32)[self.parts]
        files = pa.DictionaryArray.from_arrays(parts, pa.array(self.names).filter(is_used))
        sheet = _copy_of(self.sheet)
        for name in sheet.lacking:  # A column that the files have dropped leaves with its last row.
            if name in sheet.columns and sheet.columns[name].null_count == len(sheet):
                del sheet.columns[name]
        save_sheet(path, sheet, {_FILE: files, _TIME: self.times})

    @classmethod
    def load(cls, path: Path) -> Self:
        """The inverse of `save`."""
        sheet, own = load_sheet(path)
        sheet.parts = own[_FILE].combine_chunks()
        return cls(sheet, own[_TIME].to_numpy())


def save_sheet(path: Path, sheet: Sheet, own: Mapping[str, object] | None = None) -> None:
    """Write a sheet with our `own` columns. It is on the disk before the store can refer to it."""
    layout = {name: getattr(sheet, name) for name in (*_LAYOUT, "header")} | {"name": sheet.title}
    table = pa.table({**sheet.columns, _ROW: sheet.row_numbers, **(own or {})})
    table = table.replace_schema_metadata(HISTORY.stamp | {"layout": json.dumps(layout)})
    with path.open("wb") as file:
        pq.write_table(table, file)
        file.flush()
        os.fsync(file.fileno())


def load_sheet(path: Path) -> tuple[Sheet, dict[str, pa.ChunkedArray]]:
    """The sheet that `save_sheet` wrote, and our own columns."""
    with reading(path, "a monitor's history"), pq.ParquetFile(path) as file:
        stamp = {key.decode(): value.decode() for key, value in file.schema_arrow.metadata.items()}
        HISTORY.check(stamp)
        table, layout = file.read(), json.loads(stamp["layout"])
        columns = dict(zip(table.column_names, table.columns, strict=True))
        own = {name: columns.pop(name) for name in (_FILE, _ROW, _TIME) if name in columns}
        rows = own[_ROW].to_numpy()
        sheet = Sheet(layout["name"], columns, rows, **{name: layout[name] for name in _LAYOUT})
        sheet.header = layout["header"]
    return sheet, own


def _copy_of(sheet: Sheet) -> Sheet:
    """Joining and reading use a sheet up. The copy shares the cells, which never change."""
    other = copy(sheet)
    other.columns, other.left_out = dict(sheet.columns), Counter(sheet.left_out)
    return other
