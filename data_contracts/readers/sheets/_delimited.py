"""Text tables: any usual separator, with or without a header, gzipped or not."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.limits import MAX_EDGES, MAX_FILE_BYTES, MAX_LINE_BYTES, check_limit
from data_contracts.memory import check_room
from data_contracts.readers.sheets._dialect import (
    ANY_SPACE,
    NETWORKX_ATTRIBUTES,
    Dialect,
    dialect_of,
    has_attributes,
    ragged_row,
)
from data_contracts.readers.sheets._layout import (
    SAMPLE_ROWS,
    SheetRequest,
    column_names,
    finished,
    is_comment,
)
from data_contracts.readers.sheets._sheet import Sheet
from data_contracts.wording import counted

_WHOLE_LINE = "\x1f"  # a separator that text never holds
_FOOTER = re.compile(r"(?i)\W*((total:? )?[\d,]+ (row|record)s?\b|end of |(export|generat)ed ).*")
_TAIL_BYTES = 4096
_ROOM_TO_GO_ON = 2**27  # a packed file says nothing of its size until it is read


def read_delimited(path: Path, request: SheetRequest) -> Sheet:
    try:
        dialect = dialect_of(_first_lines(path, request.encoding), request)
        cells, row_numbers, notes = _read_rows(path, dialect, request.encoding)
    except (UnicodeError, pa.ArrowInvalid) as error:
        if isinstance(error, UnicodeError) or "UTF8" in str(error):
            raise InvalidDataError(
                f"it is not {request.encoding} text; save it as UTF-8, or name its encoding, as "
                "in --encoding cp1252 or --encoding utf-16"
            ) from error
        raise
    sheet = Sheet.of(
        str(path),
        column_names(dialect.layout, dialect.width),
        cells,
        row_numbers,
        has_header=dialect.layout.names is not None,
        separator=dialect.separator,
        skipped=[counted(notes, "comment line")] if notes else [],
    )
    return finished(sheet, dialect.layout)


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _first_lines(path: Path, encoding: str) -> list[str]:
    with (gzip.open if _is_gzipped(path) else open)(path, "rt", encoding=encoding) as file:
        lines = [file.readline(MAX_LINE_BYTES)]
        while lines[-1].endswith("\n") and len(lines) < SAMPLE_ROWS:
            lines.append(file.readline(MAX_LINE_BYTES))
    if len(lines[-1]) == MAX_LINE_BYTES:
        raise InvalidDataError(f"row {len(lines)} is past the limit of {MAX_LINE_BYTES:,} bytes")
    return [line.lstrip("\ufeff") for line in lines if line]


def _read_rows(
    path: Path, dialect: Dialect, encoding: str
) -> tuple[Iterator[pa.ChunkedArray], Array, int]:
    """The columns, each row's number, and how many comment lines were among the rows."""
    by_lines = dialect.separator == ANY_SPACE
    parsed = dialect._replace(separator=_WHOLE_LINE, width=1) if by_lines else dialect
    table, odd_rows = _parse(path, parsed, encoding)
    skipped = dialect.layout.first_data_row + 1
    numbers = np.arange(skipped, skipped + table.num_rows + len(odd_rows), dtype=np.int32)
    if odd_rows:
        numbers = np.delete(numbers, np.array(list(odd_rows), dtype=int) - skipped)
    notes = sum(bool(text.strip()) for text in odd_rows.values())
    if dialect.layout.names is None or by_lines:
        marked = pc.match_substring_regex(table.column(0), r"^\s*(#|%|```)")
        if pc.any(marked).as_py():
            notes += pc.sum(marked).as_py()
            table, numbers = table.filter(pc.invert(marked)), numbers[~marked.to_numpy()]
    if by_lines:
        return *_split_lines(table.column(0), numbers, dialect.width), notes
    columns = table.columns[::-1]  # handed over one by one, so that each is freed once trimmed
    _check_quotes(path, columns[0], numbers, dialect)
    return (_unquoted(columns.pop()) for _ in range(dialect.width)), numbers, notes


def _parse(path: Path, dialect: Dialect, encoding: str) -> tuple[pa.Table, dict[int, str]]:
    """The rows as text, and by number those that were blank or comments."""
    separator, width, layout = dialect
    odd_rows: dict[int, str] = {}
    ragged = []

    def on_odd_row(row: csv.InvalidRow) -> str:
        text = row.text.strip(f" \t\x1a{separator}")
        if text and not is_comment(text) and not _FOOTER.fullmatch(text):
            ragged.append(ragged_row(row.number, row.text, row.actual_columns, width))
            return "error"
        odd_rows[row.number] = text
        return "skip"

    schema = pa.schema([(str(position), pa.string()) for position in range(width)])
    reading = csv.ReadOptions(
        use_threads=False,  # or the rows' numbers are unknown
        block_size=2 * MAX_LINE_BYTES,
        skip_rows=layout.first_data_row,
        column_names=schema.names,
        encoding=codecs.lookup(encoding).name,
    )
    parsing = csv.ParseOptions(
        delimiter=separator,
        quote_char=separator != _WHOLE_LINE and '"',
        newlines_in_values=True,
        ignore_empty_lines=False,
        invalid_row_handler=on_odd_row,
    )
    batches, size = [], np.zeros(2, dtype=int)
    try:
        with pa.input_stream(path, "gzip" if _is_gzipped(path) else None) as stream:
            as_text = csv.ConvertOptions(column_types=schema)
            for batch in csv.open_csv(stream, reading, parsing, as_text):
                batches.append(batch)
                size += (batch.num_rows, batch.nbytes)
                check_limit(size[0], MAX_EDGES, "rows or more")
                check_limit(size[1], MAX_FILE_BYTES, "bytes or more")
                if size[1] > _ROOM_TO_GO_ON:
                    check_room(f"going past row {size[0]:,}", size[1], least=_ROOM_TO_GO_ON)
    except pa.ArrowInvalid as error:
        if ragged:
            raise ragged[0] from error
        if not re.search("Empty CSV file|Could not skip initial", str(error)):
            raise
    return pa.Table.from_batches(batches, schema), odd_rows


def _check_quotes(path: Path, last: pa.ChunkedArray, numbers: Array, dialect: Dialect) -> None:
    """Arrow accepts a quote in the last column that never closes, or closes rows later."""
    separator = re.escape(dialect.separator)
    whole_row = rf"\n([^\n]*{separator}){{{min(dialect.width - 1, 5)}}}[^\n]*"
    row = -1
    if dialect.width > 1 and pc.any(pc.match_substring(last, "\n")).as_py():
        row = pc.index(pc.match_substring_regex(last, rf"({whole_row}){{3}}|\n$"), True).as_py()
        row = row if row == len(last) - 1 or last[row].as_py().count("\n") > 2 else -1
    if row < 0 and len(last) and not _is_gzipped(path):
        with path.open("rb") as file:
            file.seek(-min(_TAIL_BYTES, path.stat().st_size), io.SEEK_END)
            cut = re.search(rf'{separator}"[^"\n]*\Z'.encode(), file.read())
        row = len(last) - 1 if cut and cut[0][2:] == last[-1].as_py().encode() != b"" else -1
    if row >= 0:
        raise InvalidDataError(
            f"row {numbers[row]} opens a quote that it does not close; is the file cut short?"
        )


def _split_lines(
    lines: pa.ChunkedArray, numbers: Array, width: int
) -> tuple[Iterator[pa.ChunkedArray], Array]:
    if len(lines) and has_attributes(lines[0].as_py()):
        lines = pc.replace_substring_regex(lines, NETWORKX_ATTRIBUTES, " ")
    lines = pc.ascii_trim_whitespace(lines)
    used = pc.not_equal(lines, "")
    lines, numbers = lines.filter(used), numbers[used.to_numpy()]
    cells = pc.ascii_split_whitespace(lines)
    widths = pc.list_value_length(cells).to_numpy()
    if (widths != width).any():
        row = (widths != width).argmax()
        raise ragged_row(numbers[row], lines[row].as_py(), widths[row], width)
    return (pc.list_element(cells, index) for index in range(width)), numbers


def _unquoted(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow keeps the quotes of a cell that a space comes before."""
    if pc.any(pc.starts_with(cells[:SAMPLE_ROWS], ' "')).as_py():
        return pc.replace_substring_regex(cells, r'^\s+"(.*)"\s*$', r"\1")
    return cells
