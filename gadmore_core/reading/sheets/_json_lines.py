"""JSON lines: one object on each line, whose keys are the columns."""

import codecs
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json as arrow_json

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.limits import MAX_LINE_BYTES
from data_contracts.wording import quoted
from gadmore_core.reading.sheets._mixed_types import array_of
from gadmore_core.reading.sheets._sheet import COMMENTS, Sheet
from gadmore_core.reading.sheets._streams import File, all_bytes

_BLOCK_BYTES = 2 * MAX_LINE_BYTES
_COMMENT = re.compile(rb"(?m)^[ \t]*(#|//|```).*")
_LARGEST_EXACT = 2**53  # as a float


def read_json_lines(file: File, encoding: str) -> Sheet:
    """Read `file` as a table with a row for each object."""
    name = codecs.lookup(encoding).name
    with pa.transcoding_input_stream(file.byte_stream(), name, "utf-8") as stream:
        content = all_bytes(stream).removeprefix(codecs.BOM_UTF8)
    sheet, num_comments = _read_by_arrow(file.name, content), 0
    if sheet is None:
        content, num_comments = _COMMENT.subn(b"", content)
        sheet = _read_by_arrow(file.name, content) if num_comments else None
    if sheet is None:
        sheet = _read_line_by_line(file.name, content)
    return replace(sheet, is_sparse=True, left_out=+Counter({COMMENTS: num_comments}))


def _read_by_arrow(name: str, content: bytes) -> Sheet | None:
    """The quick way. None if a line is broken, a key changes type, or a long id was rounded."""
    try:
        inferred = _parsed(content[: content.find(b"\n", _BLOCK_BYTES) + 1 or None], None).schema
        table = _parsed(content, pa.schema(_dates_as_text(inferred)))
    except pa.ArrowInvalid:
        return None
    rows = _filled_lines(content, table.num_rows)
    if len(rows) != table.num_rows:  # Arrow lets a line hold several objects.
        rows = np.arange(1, table.num_rows + 1, dtype=np.int32)
    names = list(dict.fromkeys(inferred.names + table.column_names))
    sheet = Sheet.of(name, names, map(table.column, names), rows)
    floats = (cells for cells in sheet.columns.values() if pa.types.is_floating(cells.type))
    is_rounded = any((pc.max(pc.abs(cells)).as_py() or 0) >= _LARGEST_EXACT for cells in floats)
    return None if is_rounded else sheet


def _parsed(content: bytes, schema: pa.Schema | None) -> pa.Table:
    reading = arrow_json.ReadOptions(block_size=_BLOCK_BYTES)
    return arrow_json.read_json(pa.BufferReader(content), reading, arrow_json.ParseOptions(schema))


def _dates_as_text(fields: pa.Schema | pa.StructType) -> list[tuple[str, pa.DataType]]:
    """Arrow turns text that looks like a date into a time in UTC, which loses the zone."""
    found = []
    for field in fields:
        if pa.types.is_timestamp(field.type):
            found.append((field.name, pa.string()))
        elif pa.types.is_struct(field.type) and (inner := _dates_as_text(field.type)):
            found.append((field.name, pa.struct(inner)))
    return found


def _filled_lines(content: bytes, num_rows: int) -> Array:
    """The numbers of the lines that are not blank, of which there should be `num_rows`."""
    if content.count(b"\n") + (not content.endswith(b"\n")) == num_rows:
        return np.arange(1, num_rows + 1, dtype=np.int32)
    numbered = enumerate(io.BytesIO(content), 1)
    return np.fromiter((number for number, line in numbered if line.strip()), np.int32)


def _read_line_by_line(name: str, content: bytes) -> Sheet:
    """Numbers stay as they were written, as in a CSV file."""
    columns: dict[str, list[Any]] = {}
    rows: list[int] = []
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    for number, line in enumerate(map(bytes.decode, io.BytesIO(content)), 1):
        if line.strip():
            for key, cell in _cells(_object_in(line, number, decoder)):
                cells = columns.setdefault(key, [])
                cells += [None] * (len(rows) - len(cells))
                cells[len(rows) :] = [cell]
            rows.append(number)
    padded = (array_of(cells + [None] * (len(rows) - len(cells))) for cells in columns.values())
    return Sheet.of(name, list(columns), padded, np.array(rows, dtype=np.int32))


def _object_in(line: str, number: int, decoder: json.JSONDecoder) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(found := decoder.decode(line), dict):
            return found
    raise InvalidDataError(
        f"row {number} cannot be read as one JSON object: {quoted(line.strip())}; is the file cut "
        "short?"
    )


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
