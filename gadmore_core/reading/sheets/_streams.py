"""Opening a text file, gzipped or not, and stopping before it outgrows the limits."""

import gzip
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from data_contracts.errors import InvalidDataError
from data_contracts.limits import MAX_EDGES, MAX_FILE_BYTES, MAX_LINE_BYTES, check_limit
from data_contracts.memory import check_room
from gadmore_core.reading.sheets._layout import SAMPLE_ROWS

_ROOM_TO_GO_ON = 2**27  # a packed file says nothing of its size until it is read


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def byte_stream(path: Path) -> pa.NativeFile:
    return pa.input_stream(path, "gzip" if is_gzipped(path) else None)


def text_stream(path: Path, encoding: str) -> IO[Any]:
    return (gzip.open if is_gzipped(path) else open)(path, "rt", encoding=encoding)


def first_lines(path: Path, encoding: str) -> list[str]:
    """Enough lines from the start of the file to judge how it is written."""
    with text_stream(path, encoding) as file:
        lines = [file.readline(MAX_LINE_BYTES)]
        while lines[-1].endswith("\n") and len(lines) < SAMPLE_ROWS:
            lines.append(file.readline(MAX_LINE_BYTES))
    if len(lines[-1]) == MAX_LINE_BYTES:
        raise InvalidDataError(f"row {len(lines)} is past the limit of {MAX_LINE_BYTES:,} bytes")
    return [line.lstrip("\ufeff") for line in lines if line]


def check_size_so_far(num_rows: int, num_bytes: int) -> None:
    """Stop reading as soon as a file has passed a limit, or would not fit in memory."""
    check_limit(num_rows, MAX_EDGES, "rows or more")
    check_limit(num_bytes, MAX_FILE_BYTES, "bytes or more")
    if num_bytes > _ROOM_TO_GO_ON:
        check_room(f"going past byte {num_bytes:,}", num_bytes, least=_ROOM_TO_GO_ON)
