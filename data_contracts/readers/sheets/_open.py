"""Choose a table's reader by its extension."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from data_contracts.errors import InvalidDataError, reading
from data_contracts.limits import MAX_EDGES, MAX_FILE_BYTES, check_limit
from data_contracts.readers.sheets._delimited import read_delimited
from data_contracts.readers.sheets._layout import SheetRequest
from data_contracts.readers.sheets._sheet import Sheet, sheet_of_frame

_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".edges", ".edgelist", ".el")
_PARQUET = (".parquet", ".pq")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_EXTENSIONS = (*_TEXT, ".gz", *_PARQUET, *_WORKBOOKS)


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
        check_limit(path.stat().st_size, MAX_FILE_BYTES, "bytes")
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
        check_limit(file.metadata.num_rows, MAX_EDGES, "rows")
        names = file.schema_arrow.names
        columns = file.read().columns[::-1]
    rows = np.arange(len(columns[0])) + 1
    return Sheet.of(str(path), names, (columns.pop() for _ in names), rows)
