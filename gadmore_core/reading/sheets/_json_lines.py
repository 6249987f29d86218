"""JSON lines: one object on each line, whose keys are the columns."""

import codecs
import io
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import json

from data_contracts.limits import MAX_LINE_BYTES
from gadmore_core.reading.sheets._sheet import COMMENTS, Sheet
from gadmore_core.reading.sheets._streams import byte_stream, check_size_so_far

_BLOCK_BYTES = 2 * MAX_LINE_BYTES


def read_json_lines(path: Path, encoding: str) -> Sheet:
    """Read the file at `path` as a table with a row for each object."""
    content, num_comments = _content(path, encoding).removeprefix(codecs.BOM_UTF8), 0
    if not (content[:100].lstrip().startswith(b"{") and content[-100:].rstrip().endswith(b"}")):
        content, num_comments = re.subn(rb"(?m)^\s*(#|//|```).*\n?", b"", content)
    # Arrow turns text that looks like a date into a time in UTC, which loses the zone.
    first_lines = content[: content.find(b"\n", _BLOCK_BYTES) + 1 or None]
    inferred = _parsed(first_lines, None).schema
    dates = [(field.name, pa.string()) for field in inferred if pa.types.is_timestamp(field.type)]
    table = _parsed(content, pa.schema(dates))
    names = list(dict.fromkeys(inferred.names + table.column_names))
    rows = np.arange(1, table.num_rows + 1, dtype=np.int32)
    return Sheet.of(
        str(path),
        names,
        map(table.column, names),
        rows,
        left_out=+Counter({COMMENTS: num_comments}),
    )


def _content(path: Path, encoding: str) -> bytes:
    content = io.BytesIO()
    with pa.transcoding_input_stream(
        byte_stream(path), codecs.lookup(encoding).name, "utf-8"
    ) as stream:
        while content.write(stream.read(_BLOCK_BYTES)):
            check_size_so_far(0, content.tell())
    return content.getvalue()


def _parsed(content: bytes, schema: pa.Schema | None) -> pa.Table:
    reading = json.ReadOptions(block_size=_BLOCK_BYTES)
    return json.read_json(pa.BufferReader(content), reading, json.ParseOptions(schema))
