"""The tables of scores and of evidence as files: CSV, TSV, Parquet or Excel, by extension."""

import io
from csv import writer
from pathlib import Path
from typing import TYPE_CHECKING

from data_contracts.errors import InvalidDataError
from data_contracts.storage.atomic import atomic_file
from data_contracts.storage.formats import Format

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

RANKING, EVIDENCE = Format("ranking", 1), Format("evidence", 1)
ALERTS, CASES, VERDICTS = Format("alerts", 1), Format("cases", 1), Format("verdicts", 1)
RANKING_EXTENSIONS = (".csv", ".csv.gz", ".tsv", ".parquet", ".xlsx")

_MAX_WORKBOOK_ROWS = 1_048_575
_ROWS_PER_PART, _PARTS_AT_ONCE = 8192, 16


def check_ranking_fits(path: Path, num_rows: int) -> None:
    """Refuse, before any scoring, a table that would be too long for the file type of `path`."""
    if path.suffix.lower() == ".xlsx" and num_rows > _MAX_WORKBOOK_ROWS:
        raise InvalidDataError(
            f"{path}: a workbook holds {_MAX_WORKBOOK_ROWS:,} rows, and the graph has "
            f"{num_rows:,} nodes; write .csv or .parquet"
        )


def write_ranking(path: Path, scores: "pd.DataFrame", stored_as: Format = RANKING) -> None:
    """Write a table whose first column is `node_id`. Only Parquet records its format."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    check_ranking_fits(path, len(scores))
    table = pa.Table.from_pandas(scores, preserve_index=False)
    extension = path.suffix.lower()
    with atomic_file(path) as scratch:
        if extension == ".parquet":
            stamped = table.replace_schema_metadata({**table.schema.metadata, **stored_as.stamp})
            pq.write_table(stamped, scratch, use_dictionary=_text_of(table))
        elif extension == ".xlsx":
            scratch.write_bytes(_workbook(table))
        else:
            with pa.output_stream(scratch, "gzip" if extension == ".gz" else None) as stream:
                _write_text(stream, table, "\t" if extension == ".tsv" else ",")


def _text_of(table: "pa.Table") -> list[str]:
    """The columns of sentences, which are long and repeat."""
    return [name for name in table.column_names if name == "reason"]


def _write_text(stream: "pa.NativeFile", table: "pa.Table", separator: str) -> None:
    import pyarrow as pa
    from pyarrow import csv

    from data_contracts.spreadsheet_text import escaped
    from data_contracts.threads import in_threads

    text = (pa.string(), pa.large_string())
    options = csv.WriteOptions(delimiter=separator, include_header=False)

    def spelled(rows: pa.Table) -> pa.Buffer:
        columns = [escaped(cells) if cells.type in text else cells for cells in rows.columns]
        sink = pa.BufferOutputStream()
        csv.write_csv(pa.table(columns, table.column_names), sink, options)
        return sink.getvalue()

    header = io.StringIO()  # A signal's name may hold a user's column name, and so a separator.
    writer(header, delimiter=separator, lineterminator="\n").writerow(table.column_names)
    stream.write(header.getvalue().encode())
    parts = [table.slice(start, _ROWS_PER_PART) for start in range(0, len(table), _ROWS_PER_PART)]
    for first in range(0, len(parts), _PARTS_AT_ONCE):
        for content in in_threads(spelled, parts[first : first + _PARTS_AT_ONCE], len(table)):
            stream.write(content)


def _workbook(table: "pa.Table") -> bytes:
    """Ids are text cells, which keep leading zeros and long numbers, and are never formulas."""
    import pyarrow as pa
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("scores")
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, table.num_columns, 14)
        for name in _text_of(table):
            sheet.set_column(*[table.column_names.index(name)] * 2, 100)
        sheet.write_row(0, 0, table.column_names, workbook.add_format({"bold": True}))
        table = table.set_column(0, "node_id", table["node_id"].cast(pa.string()))
        rows = (row for batch in table.to_batches(10_000) for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            sheet.write_row(number, 0, row.values())
    return content.getvalue()
