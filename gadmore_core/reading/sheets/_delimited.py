"""Text tables: any usual separator, with or without a header."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from data_contracts.graph import Array
from data_contracts.limits import MAX_LINE_BYTES
from gadmore_core.reading.sheets._dialect import (
    ANY_SPACE,
    NETWORKX_ATTRIBUTES,
    Dialect,
    RaggedRowError,
    dialect_of,
    has_attributes,
)
from gadmore_core.reading.sheets._layout import (
    SAMPLE_ROWS,
    SheetRequest,
    column_names,
    finished,
    is_comment,
)
from gadmore_core.reading.sheets._quotes import (
    may_hide_rows,
    unclosed_quote,
    with_stray_quotes_escaped,
)
from gadmore_core.reading.sheets._sheet import COMMENTS, EMPTY, Sheet
from gadmore_core.reading.sheets._streams import File, check_size_so_far, within_limits

_WHOLE_LINE = "\x1f"  # a separator that text never holds
_FOOTER = re.compile(r"(?i)\W*((total:? )?[\d,]+ (row|record)s?\b|end of |(export|generat)ed ).*")
_TWO_SIDED = re.compile(r"%\s*bip\b")  # the first line of a bipartite network from KONECT
_TAIL_BYTES = 4096


def read_delimited(file: File, lines: list[str], request: SheetRequest) -> Sheet:
    """`lines` are the file's first ones."""
    dialect = _dialect_like_other_parts(lines, request)
    left_out: Counter[str] = Counter()
    cells, row_numbers = _read_rows(file, dialect, request.encoding, left_out)
    sheet = Sheet.of(
        file.name,
        column_names(dialect.layout, dialect.width),
        cells,
        row_numbers,
        has_header=dialect.layout.names is not None,
        separator=dialect.separator,
        left_out=+left_out,
        is_two_sided=_TWO_SIDED.match(lines[0]) is not None,
    )
    return finished(sheet, dialect.layout)


def _dialect_like_other_parts(lines: list[str], request: SheetRequest) -> Dialect:
    """Judging a dialect takes longer than parsing a small part does."""
    known = {} if request.dialects is None or request.no_header else request.dialects
    if lines and lines[0] in known:
        return known[lines[0]]
    dialect = dialect_of(lines, request)
    if dialect.layout.names and dialect.lines_above == 1 and dialect.examples:
        known[lines[0]] = dialect
    return dialect


def _read_rows(
    file: File, dialect: Dialect, encoding: str, left_out: Counter[str]
) -> tuple[Iterator[pa.ChunkedArray], Array]:
    """The columns and each row's number. Lines that are no rows are counted in `left_out`."""
    by_lines = dialect.separator == ANY_SPACE
    if by_lines:
        whole_lines = dialect._replace(separator=_WHOLE_LINE, width=1)
        table, odd_rows = _parse(file.byte_stream(), whole_lines, encoding)
    else:
        table, odd_rows = _parse_with_quotes(file, dialect, encoding)
    first = dialect.layout.first_data_row + 1
    numbers = np.arange(first, first + table.num_rows + len(odd_rows), dtype=np.int32)
    if odd_rows:
        numbers = np.delete(numbers, np.array(list(odd_rows), dtype=int) - first)
    left_out.update(COMMENTS if text.strip() else EMPTY for text in odd_rows.values())
    if dialect.layout.names is None or by_lines:
        marked = pc.match_substring_regex(table.column(0), r"^\s*(#|%|```)")
        if pc.any(marked).as_py():
            left_out[COMMENTS] += pc.sum(marked).as_py()
            table, numbers = table.filter(pc.invert(marked)), numbers[~marked.to_numpy()]
    if by_lines:
        cells, used = _split_lines(table.column(0), numbers, dialect.width)
        left_out[EMPTY] += len(numbers) - len(used)
        return cells, used
    columns = table.columns[::-1]  # handed over one by one, so that each is freed once trimmed
    if len(numbers) and _ends_within_quotes(file, columns[0][-1].as_py(), dialect.separator):
        raise unclosed_quote(numbers[-1])
    return (_unquoted(columns.pop()) for _ in range(dialect.width)), numbers


def _parse_with_quotes(
    file: File, dialect: Dialect, encoding: str
) -> tuple[pa.Table, dict[int, str]]:
    """If a quote may have swallowed rows, the file is read again, line by line."""
    try:
        table, odd_rows = _parse(file.byte_stream(), dialect, encoding)
        if not may_hide_rows(table, dialect.separator):
            return table, odd_rows
    except RaggedRowError as error:
        if not error.has_quote:
            raise
    except pa.ArrowInvalid as error:
        if "straddl" not in str(error):  # Arrow's word for a cell that outgrows its buffer
            raise
    mended = pa.BufferOutputStream()
    with file.text_stream(encoding) as text:
        mended.write("".join(islice(text, dialect.lines_above)).encode())
        first_row = dialect.layout.first_data_row + 1
        lines = with_stray_quotes_escaped(text, dialect.separator, dialect.examples, first_row)
        while mended.write("".join(islice(lines, 10_000)).encode()):
            check_size_so_far(0, mended.tell())
    return _parse(pa.BufferReader(mended.getvalue()), dialect, "utf-8")


def _parse(
    stream: pa.NativeFile, dialect: Dialect, encoding: str
) -> tuple[pa.Table, dict[int, str]]:
    """The rows as text, and by number those that were blank or comments."""
    separator, width = dialect.separator, dialect.width
    odd_rows: dict[int, str] = {}
    ragged = []

    def on_odd_row(row: csv.InvalidRow) -> str:
        # Arrow counts the lines that it skipped, and a header may have spanned several.
        number = row.number - dialect.lines_above + dialect.layout.first_data_row
        text = row.text.strip(f" \t\x1a{separator}")
        if text and not is_comment(text) and not _FOOTER.fullmatch(text):
            ragged.append(RaggedRowError.of(number, row.text, row.actual_columns, width))
            return "error"
        odd_rows[number] = text
        return "skip"

    schema = pa.schema([(str(position), pa.string()) for position in range(width)])
    reading = csv.ReadOptions(
        use_threads=False,  # or the rows' numbers are unknown
        block_size=2 * MAX_LINE_BYTES,
        skip_rows=dialect.lines_above,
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
    batches: list[pa.RecordBatch] = []
    try:
        with stream:
            as_text = csv.ConvertOptions(column_types=schema)
            batches += within_limits(csv.open_csv(stream, reading, parsing, as_text))
    except pa.ArrowInvalid as error:
        if ragged:
            raise ragged[0] from error
        if not re.search("Empty CSV file|Could not skip initial", str(error)):
            raise
    return pa.Table.from_batches(batches, schema), odd_rows


def _ends_within_quotes(file: File, last_cell: str, separator: str) -> bool:
    """Arrow accepts a file that was cut off in the middle of its last cell."""
    if file.is_gzipped:
        return False
    with file.open() as stream:
        stream.seek(max(0, file.size - _TAIL_BYTES))
        cut = re.search(rf'{re.escape(separator)}"([^"]+)\Z'.encode(), stream.read())
    return cut is not None and cut[1] == last_cell.encode()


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
        raise RaggedRowError.of(numbers[row], lines[row].as_py(), widths[row], width)
    return (pc.list_element(cells, index) for index in range(width)), numbers


def _unquoted(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow keeps the quotes of a cell that a space comes before."""
    if pc.any(pc.starts_with(cells[:SAMPLE_ROWS], ' "')).as_py():
        return pc.replace_substring_regex(cells, r'^\s+"(.*)"\s*$', r"\1")
    return cells
