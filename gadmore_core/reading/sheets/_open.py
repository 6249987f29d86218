"""Choose a table's reader by its extension."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from data_contracts.errors import InvalidDataError, reading
from data_contracts.limits import MAX_EDGES, MAX_FILE_BYTES, check_limit
from data_contracts.memory import check_room, scoring_bytes
from gadmore_core.reading.sheets._delimited import read_delimited
from gadmore_core.reading.sheets._json_lines import read_json_lines
from gadmore_core.reading.sheets._layout import SheetRequest, is_comment
from gadmore_core.reading.sheets._sheet import Sheet, sheet_of_frame
from gadmore_core.reading.sheets._streams import first_lines

_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".edges", ".edgelist", ".el", ".log")
_JSON = (".jsonl", ".ndjson", ".json")
_PARQUET = (".parquet", ".pq")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_EXTENSIONS = (*_TEXT, *_JSON, ".gz", *_PARQUET, *_WORKBOOKS)
_SMALLER = "leave out some columns, or score a part of the graph at a time"
# Text that a reader of tables would take apart into nonsense, by how it starts.
_NO_TABLES = {
    r"\[\s*[\[{]": "it is a JSON array; save it as JSON lines, with one object on each line",
    r"(?i)%%MatrixMarket": "it is a Matrix Market file; give it a name that ends in .mtx",
    r"(?i)<(\?xml|!doctype|html)": "it is XML or HTML, and no table; export its rows as CSV",
    r"(?i)(\*(vertices|network) |graph\s*\[|(strict )?(di)?graph\b[^\n]*\{)": (
        "it is a Pajek, GML or DOT file; save the graph as GraphML or as a list of edges"
    ),
}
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
            from gadmore_core.reading.sheets._workbook import read_workbook

            return read_workbook(path, request)
        if extension in (*_TEXT, *_JSON, ".gz", ""):
            return _read_text(path, request)
        raise InvalidDataError(f"a table's name must end in one of {', '.join(TABLE_EXTENSIONS)}")


def _read_text(path: Path, request: SheetRequest) -> Sheet:
    """The first line decides how, since a name such as conn.log or part.gz does not tell."""
    try:
        lines = first_lines(path, request.encoding)
        start = "".join(lines[:10]).lstrip()
        first_row = next((line for line in lines if line.strip() and not is_comment(line)), "")
        if re.match(r'\s*\{\s*"', first_row):
            return read_json_lines(path, request.encoding)
        for pattern, problem in _NO_TABLES.items():
            if re.match(pattern, start):
                raise InvalidDataError(problem)
        return read_delimited(path, lines, request)
    except (UnicodeError, pa.ArrowInvalid) as error:
        if isinstance(error, UnicodeError) or "UTF8" in str(error):
            raise InvalidDataError(
                f"it is not {request.encoding} text; save it as UTF-8, or name its encoding, as "
                "in --encoding cp1252 or --encoding utf-16"
            ) from error
        raise


def _read_parquet(path: Path) -> Sheet:
    # In nanoseconds, Spark's old timestamps wrap around: 9999-12-31 would become 1816.
    with pq.ParquetFile(path, coerce_int96_timestamp_unit="us") as file:
        num_rows = file.metadata.num_rows
        check_limit(num_rows, MAX_EDGES, "rows", "score a part of the graph at a time")
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        least = max(sum(group.total_byte_size for group in groups), scoring_bytes(0, num_rows, 0))
        check_room(f"scoring its {num_rows:,} rows", _PEAK_PER_BYTE * least, least)
        names = file.schema_arrow.names
        columns = file.read().columns[::-1]
    rows = np.arange(1, num_rows + 1, dtype=np.int32)
    return Sheet.of(str(path), names, (columns.pop() for _ in names), rows)
