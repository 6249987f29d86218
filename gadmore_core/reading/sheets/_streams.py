"""Opening a file's bytes or text, gzipped or not, and stopping before it outgrows the limits."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO

import pyarrow as pa

from data_contracts.errors import InvalidDataError
from data_contracts.limits import MAX_EDGES, MAX_FILE_BYTES, MAX_LINE_BYTES, check_limit
from data_contracts.memory import check_room
from gadmore_core.reading.sheets._layout import SAMPLE_ROWS

_ROOM_TO_GO_ON = 2**27  # a packed file says nothing of its size until it is read
_PEAK_PER_BYTE = 2.5  # of text, once its ids are numbered and its graph is scored
_BLOCK_BYTES = 2**20
_SIGNATURE_BYTES = 16


@dataclass(frozen=True)
class File:
    """A file on disk, or the bytes of one that came from a pipe or an archive."""

    name: str  # for messages
    content: Path | bytes
    is_in_archive: bool = False

    @property
    def extension(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def size(self) -> int:
        if isinstance(self.content, bytes):
            return len(self.content)
        if not self.content.is_file():
            raise InvalidDataError("there is no such file")
        return self.content.stat().st_size

    @cached_property
    def signature(self) -> bytes:
        """Its first bytes, by which most binary formats are known."""
        with self.open() as stream:
            return stream.read(_SIGNATURE_BYTES)

    @property
    def is_gzipped(self) -> bool:
        return self.signature.startswith(b"\x1f\x8b")

    def open(self) -> pa.NativeFile:
        """The bytes as they are stored, in any order."""
        content = self.content
        return pa.BufferReader(content) if isinstance(content, bytes) else pa.OSFile(str(content))

    def byte_stream(self) -> pa.NativeFile:
        """The bytes from the start, unpacked."""
        return pa.input_stream(self.open(), "gzip" if self.is_gzipped else None)

    def text_stream(self, encoding: str) -> IO[str]:
        return io.TextIOWrapper(io.BufferedReader(self.byte_stream()), encoding)


def first_lines(file: File, encoding: str) -> list[str]:
    """Enough lines from the start of the file to judge how it is written."""
    with file.text_stream(encoding) as text:
        lines = [text.readline(MAX_LINE_BYTES)]
        while lines[-1].endswith("\n") and len(lines) < SAMPLE_ROWS:
            lines.append(text.readline(MAX_LINE_BYTES))
    if len(lines[-1]) == MAX_LINE_BYTES:
        raise InvalidDataError(f"row {len(lines)} is past the limit of {MAX_LINE_BYTES:,} bytes")
    return [line.lstrip("\ufeff") for line in lines if line]


def all_bytes(stream: IO[bytes]) -> bytes:
    """The rest of a stream whose length is not known, or is not to be trusted."""
    content = io.BytesIO()
    while content.write(stream.read(_BLOCK_BYTES)):
        check_size_so_far(0, content.tell())
    return content.getvalue()


def within_limits(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """The same batches, until they pass a limit together."""
    num_rows = num_bytes = 0
    for batch in batches:
        num_rows, num_bytes = num_rows + batch.num_rows, num_bytes + batch.nbytes
        check_size_so_far(num_rows, num_bytes)
        yield batch


def check_size_so_far(num_rows: int, num_bytes: int) -> None:
    """Stop reading as soon as a file has passed a limit, or would not fit in memory."""
    check_limit(num_rows, MAX_EDGES, "rows or more")
    check_limit(num_bytes, MAX_FILE_BYTES, "bytes or more")
    if num_bytes > _ROOM_TO_GO_ON:
        check_room(f"going past byte {num_bytes:,}", num_bytes, least=_ROOM_TO_GO_ON)


def check_room_for(task: str, num_bytes: int, encoding: str = "utf-8") -> None:
    """Refuse a table of this size if its graph could not be scored in the memory that is left."""
    is_wide = "16" in encoding or "32" in encoding
    check_room(task, _PEAK_PER_BYTE * num_bytes, least=num_bytes / (4 if is_wide else 1))
