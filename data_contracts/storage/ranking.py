"""The tables of scores, evidence and events as files: CSV, TSV, Parquet or Excel, by extension."""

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

ALERTS, CASES, VERDICTS = Format("alerts", 1), Format("cases", 1), Format("verdicts", 1)
RANKING, EVIDENCE, EVENTS = Format("ranking", 1), Format("evidence", 1), Format("events", 1)
RANKING_EXTENSIONS = (".csv", ".csv.gz", ".tsv", ".parquet", ".xlsx")

_IDS = ("node_id", "event_id", "source", "target")
_MAX_WORKBOOK_ROWS = 1_048_575
_MAX_DICTIONARY = 50_000
_ROWS_PER_PART, _PARTS_AT_ONCE = 8192, 16


def check_ranking_fits(path: Path, num_rows: int, of: str = "node") -> None:
    """Refuse, before any scoring, a table that would be too long for the file type of `path`."""
    if path.suffix.lower() == ".xlsx" and num_rows > _MAX_WORKBOOK_ROWS:
        raise InvalidDataError(
            f"{path}: a workbook holds {_MAX_WORKBOOK_ROWS:,} rows, and the graph has "
            f"{num_rows:,} {of}s; write .csv or .parquet"
        )


def write_ranking(
    path: Path, scores: "pd.DataFrame | pa.Table", stored_as: Format = RANKING
) -> None:
    """Write a table whose first column is an id. Only Parquet records its format."""
    import pyarrow as pa

    check_ranking_fits(path, len(scores))
    is_arrow = isinstance(scores, pa.Table)
    table = scores if is_arrow else pa.Table.from_pandas(scores, preserve_index=False)
    extension = path.suffix.lower()
    with atomic_file(path) as scratch:
        if extension == ".parquet":
            _write_parquet(scratch, table, stored_as)
        elif extension == ".xlsx":
            scratch.write_bytes(_workbook(table))
        else:
            with pa.output_stream(scratch, "gzip" if extension == ".gz" else None) as stream:
                _write_text(stream, table, "\t" if extension == ".tsv" else ",")


def _write_parquet(path: Path, table: "pa.Table", stored_as: Format) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = table.replace_schema_metadata({**(table.schema.metadata or {}), **stored_as.stamp})
    coded = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    # Each group of rows repeats its dictionary, which for a million ids takes longer than the rows.
    small = [
        name for name in coded if len(table[name].combine_chunks().dictionary) <= _MAX_DICTIONARY
    ]
    # Without Arrow's own schema in the file, a dictionary is read back as a plain column. The stamp
    # would be left out with it.
    with pq.ParquetWriter(
        path, table.schema, use_dictionary=small + _text_of(table), store_schema=not coded
    ) as file:
        file.write_table(table)
        file.add_key_value_metadata(stored_as.stamp)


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

    def safe(cells: pa.ChunkedArray) -> pa.ChunkedArray:
        """A dictionary's values are escaped once, and not once in each of their rows."""
        if not pa.types.is_dictionary(cells.type) or cells.type.value_type not in text:
            return cells
        coded = cells.combine_chunks()
        return pa.DictionaryArray.from_arrays(coded.indices, escaped(coded.dictionary))

    table = pa.table(list(map(safe, table.columns)), table.column_names)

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
        for position, name in enumerate(table.column_names):
            if name in _IDS:
                table = table.set_column(position, name, table[name].cast(pa.string()))
        rows = (row for batch in table.to_batches(10_000) for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            sheet.write_row(number, 0, row.values())
    return content.getvalue()
