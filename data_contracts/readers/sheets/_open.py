"""Choose a table's reader by its extension."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from data_contracts.errors import InvalidDataError, reading
from data_contracts.limits import MAX_EDGES, MAX_FILE_BYTES, check_limit
from data_contracts.memory import check_room, scoring_bytes
from data_contracts.readers.sheets._delimited import read_delimited
from data_contracts.readers.sheets._layout import SheetRequest
from data_contracts.readers.sheets._sheet import Sheet, sheet_of_frame

_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".edges", ".edgelist", ".el")
_PARQUET = (".parquet", ".pq")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_EXTENSIONS = (*_TEXT, ".gz", *_PARQUET, *_WORKBOOKS)
_SMALLER = "leave out some columns, or score a part of the graph at a time"
_PEAK_PER_BYTE = 2.5  # of text, once its ids are numbered and its graph is scored


def check_tables_fit(*tables: object, encoding: str) -> None:
    """Before they are read. A table's cells are all held at once, and take no less than in it."""
    paths = {Path(table) for table in tables if isinstance(table, str | Path)}
    paths = {path for path in paths if path.is_file() and path.suffix.lower() not in _WORKBOOKS}
    size = sum(path.stat().st_size for path in paths)
    names = " and ".join(sorted(path.name for path in paths))
    is_wide = "16" in encoding or "32" in encoding
    check_room(f"scoring {names}", _PEAK_PER_BYTE * size, least=size / (4 if is_wide else 1))


def open_sheet(table: object, what: str, request: SheetRequest) -> Sheet:
    """`table` is a path or a DataFrame, and `what` names it in messages if it has no name."""
    if isinstance(table, pd.DataFrame):
        return sheet_of_frame(table, f"the {what} table")
    if not isinstance(table, str | Path):
        raise InvalidDataError(
            f"the {what} table must be a path or a DataFrame, not a {type(table).__name__}"
        )
    path = Path(table)
    with reading(path, "a table"):
        check_limit(path.stat().st_size, MAX_FILE_BYTES, "bytes", _SMALLER)
        extension = path.suffix.lower()
        if extension in _PARQUET:
            return _read_parquet(path)
        if extension in _WORKBOOKS:
            from data_contracts.readers.sheets._workbook import read_workbook

            return read_workbook(path, request)
        if extension in (*_TEXT, ".gz", ""):
            return read_delimited(path, request)
        raise InvalidDataError(f"a table's name must end in one of {', '.join(TABLE_EXTENSIONS)}")


def _read_parquet(path: Path) -> Sheet:
    with pq.ParquetFile(path) as file:
        num_rows = file.metadata.num_rows
        check_limit(num_rows, MAX_EDGES, "rows", "score a part of the graph at a time")
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        least = max(sum(group.total_byte_size for group in groups), scoring_bytes(0, num_rows, 0))
        check_room(f"scoring its {num_rows:,} rows", _PEAK_PER_BYTE * least, least)
        names = file.schema_arrow.names
        columns = file.read().columns[::-1]
    rows = np.arange(1, num_rows + 1, dtype=np.int32)
    return Sheet.of(str(path), names, (columns.pop() for _ in names), rows)
