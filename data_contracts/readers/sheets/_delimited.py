"""Text tables: any usual separator, with or without a header, gzipped or not."""

import codecs
import csv
import gzip
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.limits import (
    MAX_COLUMNS,
    MAX_EDGES,
    MAX_FILE_BYTES,
    MAX_LINE_BYTES,
    check_limit,
)
from data_contracts.readers.sheets._layout import (
    SAMPLE_ROWS,
    Layout,
    Row,
    SheetRequest,
    column_names,
    count_known,
    find_layout,
    finished,
    is_comment,
)
from data_contracts.readers.sheets._sheet import Sheet
from data_contracts.wording import counted, quoted

_SEPARATORS = "\t;|,"  # the first wins a tie: semicolons often go with decimal commas
_WHITESPACE = " "
_WHOLE_LINE = "\x1f"  # a separator that text never holds
_NETWORKX_ATTRIBUTES = r"[{},]|'[^']*':"  # as in: 1 2 {'weight': 3}


def read_delimited(path: Path, request: SheetRequest) -> Sheet:
    try:
        lines = _first_lines(path, request.encoding)
        separator = _separator_of(lines, request.min_columns)
        layout, width = _layout_of(lines, separator, request)
        cells, row_numbers, notes = _read_rows(path, separator, width, layout, request.encoding)
    except (UnicodeError, pa.ArrowInvalid) as error:
        if isinstance(error, UnicodeError) or "UTF8" in str(error):
            raise InvalidDataError(
                f"it is not {request.encoding} text; save it as UTF-8, or name its encoding, as "
                "in --encoding cp1252 or --encoding utf-16"
            ) from error
        raise
    sheet = Sheet.of(
        str(path),
        column_names(layout, width),
        cells,
        row_numbers,
        has_header=layout.names is not None,
        separator=separator,
        skipped=[counted(notes, "comment line")] if notes else [],
    )
    return finished(sheet, layout)


def _first_lines(path: Path, encoding: str) -> list[str]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding=encoding) as file:
        lines = list(islice(iter(lambda: file.readline(MAX_LINE_BYTES), ""), 1))
        while lines and lines[-1].endswith("\n") and len(lines) < SAMPLE_ROWS:
            lines.append(file.readline(MAX_LINE_BYTES))
    if lines and len(lines[-1]) == MAX_LINE_BYTES:
        raise InvalidDataError(f"row {len(lines)} is past the limit of {MAX_LINE_BYTES:,} bytes")
    return [line.lstrip("\ufeff") for line in lines if line]


def _split(line: str, separator: str) -> Row:
    if separator == _WHITESPACE:
        return (re.sub(_NETWORKX_ATTRIBUTES, " ", line) if _has_attributes(line) else line).split()
    # Line by line, so that a stray quote in a title cannot swallow the table.
    cells = next(csv.reader([line.rstrip("\n")], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _has_attributes(line: str) -> bool:
    return re.search(r" \{('.*)?\}\s*$", line) is not None


def _usual_width(lines: list[str], separator: str) -> tuple[int, int]:
    """The commonest number of cells, later lines winning a tie, and how many lines have it."""
    widths = Counter(len(_split(line, separator)) for line in reversed(lines))
    return widths.most_common(1)[0]


def _separator_of(lines: list[str], min_columns: int) -> str:
    text = [line for line in lines if line.strip()]
    data = [line for line in text if not is_comment(line)] or text
    if not data:
        raise InvalidDataError("it is empty")
    if all(map(_has_attributes, data)) and not set(_SEPARATORS) & set(data[0].partition("{")[0]):
        return _WHITESPACE
    agreeing = {}
    for separator in _SEPARATORS:
        holding = [line for line in data if separator in line]
        width, count = _usual_width(holding, separator) if holding else (0, 0)
        agreeing[separator] = count if width > 1 else 0
    best = max(agreeing, key=agreeing.__getitem__)
    width, count = _usual_width(data, _WHITESPACE)
    is_aligned = width > 1 and count == len(data)
    if best == "\t" and is_aligned and agreeing[best] < count:  # tabs and spaces mixed
        return _WHITESPACE
    if agreeing[best] > (0 if min_columns > 1 and not is_aligned else len(data) / 3):
        return best
    return _WHITESPACE if is_aligned or min_columns > 1 else ","


def _layout_of(lines: list[str], separator: str, request: SheetRequest) -> tuple[Layout, int]:
    rows = [_split(line, separator) for line in lines]
    data = [index for index, line in enumerate(lines) if any(rows[index]) and not is_comment(line)]
    if not data:
        raise InvalidDataError("it is empty, apart from comments")
    wide = [index for index in data if len(rows[index]) > 1]
    measured = wide if separator != "," or len(wide) > len(data) / 3 else data
    widths = Counter(len(rows[index]) for index in measured or data)
    width = max(widths, key=lambda cells: (widths[cells], cells))
    check_limit(width, MAX_COLUMNS, "columns")

    def without_notes(index: int) -> Row:
        is_note = is_comment(lines[index]) and (index < data[0] or len(rows[index]) != width)
        # A title in a list without separators has as many cells as words.
        is_title = separator == _WHITESPACE and len(rows[index]) != width
        return [] if is_note or is_title or lines[index].startswith("sep=") else rows[index]

    shown = [without_notes(index) for index in range(len(rows))]
    layout = find_layout(shown, request, usually_named=separator != _WHITESPACE)
    if layout.names is None and data[0] > 0 and not request.no_header:
        commented = _split(lines[data[0] - 1].lstrip("#%/ "), separator)
        if len(commented) == width and count_known(commented, request):
            layout = layout._replace(names=commented)
    if layout.names is not None and any(layout.names[width:]):
        row = next((index for index in data if index >= layout.first_data_row), data[0])
        raise _ragged(row + 1, lines[row], len(rows[row]), len(layout.names))
    if layout.names is not None and any(
        cell for i in data for cell in rows[i][len(layout.names) :]
    ):
        row = next(index for index in data if any(rows[index][len(layout.names) :]))
        if row >= layout.first_data_row:
            raise _ragged(row + 1, lines[row], len(rows[row]), len(layout.names))
    return layout, width


def _ragged(row: int, line: str, found: int, expected: int) -> InvalidDataError:
    cause = "is the file cut short?" if found < expected else "is a separator in a cell not quoted?"
    return InvalidDataError(
        f"row {row} has {counted(found, 'cell')}, but the table has {expected} columns: "
        f"{quoted(line.strip())}; {cause}"
    )


def _read_rows(
    path: Path, separator: str, width: int, layout: Layout, encoding: str
) -> tuple[Iterator[pa.ChunkedArray], Array, int]:
    """The columns, each row's number, and how many comment lines were among the rows."""
    by_lines = separator == _WHITESPACE
    table, odd_rows = _parse(
        path, _WHOLE_LINE if by_lines else separator, 1 if by_lines else width, layout, encoding
    )
    numbers = np.arange(table.num_rows + len(odd_rows)) + layout.first_data_row + 1
    numbers = np.delete(numbers, np.array(list(odd_rows), dtype=int) - numbers[:1].sum())
    notes = sum(map(is_comment, odd_rows.values()))
    if layout.names is None or by_lines:
        marked = pc.match_substring_regex(table.column(0), r"^\s*(#|%|```)")
        if pc.any(marked).as_py():
            notes += pc.sum(marked).as_py()
            table, numbers = table.filter(pc.invert(marked)), numbers[~marked.to_numpy()]
    if by_lines:
        return *_split_lines(table.column(0), numbers, width), notes
    columns = table.columns[::-1]  # handed over one by one, so that each is freed once trimmed
    return (_unquoted(columns.pop()) for _ in range(width)), numbers, notes


def _parse(
    path: Path, separator: str, width: int, layout: Layout, encoding: str
) -> tuple[pa.Table, dict[int, str]]:
    """The rows as text, and by number those that were blank or comments."""
    names = list(map(str, range(width)))
    odd_rows: dict[int, str] = {}
    ragged = []

    def on_odd_row(row: arrow_csv.InvalidRow) -> str:
        if row.text.strip(f" \t\x1a{separator}") and not is_comment(row.text):
            ragged.append(_ragged(row.number, row.text, row.actual_columns, width))
            return "error"
        odd_rows[row.number] = row.text
        return "skip"

    reading = arrow_csv.ReadOptions(
        use_threads=False,  # or the rows' numbers are unknown
        block_size=2 * MAX_LINE_BYTES,
        skip_rows=layout.first_data_row,
        column_names=names,
        encoding=codecs.lookup(encoding).name,
    )
    parsing = arrow_csv.ParseOptions(
        delimiter=separator,
        quote_char=separator != _WHOLE_LINE and '"',
        newlines_in_values=True,
        ignore_empty_lines=False,
        invalid_row_handler=on_odd_row,
    )
    schema = pa.schema([(name, pa.string()) for name in names])
    batches, size = [], np.zeros(2, dtype=int)
    try:
        with pa.input_stream(path, "gzip" if path.suffix.lower() == ".gz" else None) as stream:
            text = arrow_csv.ConvertOptions(column_types=schema)
            for batch in arrow_csv.open_csv(stream, reading, parsing, text):
                batches.append(batch)
                size += (batch.num_rows, batch.nbytes)
                check_limit(size[0], MAX_EDGES, "rows or more")
                check_limit(size[1], MAX_FILE_BYTES, "bytes or more")
    except pa.ArrowInvalid as error:
        if ragged:
            raise ragged[0] from error
        if not re.search("Empty CSV file|Could not skip initial", str(error)):
            raise
    return pa.Table.from_batches(batches, schema), odd_rows


def _split_lines(
    lines: pa.ChunkedArray, numbers: Array, width: int
) -> tuple[Iterator[pa.ChunkedArray], Array]:
    if len(lines) and _has_attributes(lines[0].as_py()):
        lines = pc.replace_substring_regex(lines, _NETWORKX_ATTRIBUTES, " ")
    lines = pc.ascii_trim_whitespace(lines)
    used = pc.not_equal(lines, "")
    lines, numbers = lines.filter(used), numbers[used.to_numpy()]
    cells = pc.ascii_split_whitespace(lines)
    widths = pc.list_value_length(cells).to_numpy()
    if (widths != width).any():
        row = (widths != width).argmax()
        raise _ragged(numbers[row], lines[row].as_py(), widths[row], width)
    return (_unquoted(pc.list_element(cells, index)) for index in range(width)), numbers


def _unquoted(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow keeps the quotes of a cell that a space comes before."""
    if len(cells) and re.match(r'\s*".*"\s*$', cells[0].as_py()) and cells[0].as_py()[0] != '"':
        return pc.replace_substring_regex(cells, r'^\s+"(.*)"\s*$', r"\1")
    return cells
