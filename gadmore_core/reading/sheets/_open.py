"""The registry of the places that a table can come from. Each gives a `Sheet`."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from data_contracts.errors import InvalidDataError, blaming
from data_contracts.limits import MAX_FILE_BYTES, check_limit
from data_contracts.locations import STANDARD_INPUT, Location, locate
from gadmore_core.reading.sheets._archives import read_archive
from gadmore_core.reading.sheets._arrow import read_arrow_stream, read_parquet
from gadmore_core.reading.sheets._databases import read_duckdb, read_sqlite
from gadmore_core.reading.sheets._layout import EmptyTableError, SheetRequest
from gadmore_core.reading.sheets._parts import read_parts
from gadmore_core.reading.sheets._sheet import Sheet, sheet_of_frame
from gadmore_core.reading.sheets._streams import File, all_bytes, check_room_for
from gadmore_core.reading.sheets._text import read_text
from gadmore_core.reading.sheets._workbook import read_workbook

_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".edges", ".edgelist", ".el", ".log")
_JSON = (".jsonl", ".ndjson", ".json")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SQLITE, _DUCKDB = (".sqlite", ".sqlite3", ".db3"), (".duckdb", ".ddb")
_UNTELLING = ("", ".db")  # with these extensions, a file's first bytes say what it is
_SMALLER = "leave out some columns, or score a part of the graph at a time"


class _Source(NamedTuple):
    """A reader, and how to know what it reads: a file by name or start, an object by a test."""

    read: Callable[[Any, SheetRequest], Sheet]
    extensions: tuple[str, ...] = ()
    signature: bytes | None = None  # a regular expression
    is_object: Callable[[object], bool] = lambda _: False
    holds_tables: bool = False  # so that a request may choose among them


def _having(attribute: str) -> Callable[[object], bool]:
    """By an attribute, so that a library need not be installed for its objects to be known."""
    return lambda table: hasattr(type(table), attribute)


# The first that fits is used.
_SOURCES = (
    _Source(read_parquet, (".parquet", ".pq"), rb"PAR1"),
    _Source(read_workbook, _WORKBOOKS),
    _Source(read_sqlite, _SQLITE, rb"SQLite format 3\0", holds_tables=True),
    _Source(read_duckdb, _DUCKDB, rb"(?s).{8}DUCK..\0", holds_tables=True),
    _Source(
        lambda file, request: read_archive(file, request, _read_file),
        (".zip",),
        rb"PK\x03\x04",
        holds_tables=True,
    ),
    _Source(read_text, (*_TEXT, *_JSON, ".gz"), rb""),
    _Source(
        lambda frame, _: sheet_of_frame(frame, ""),
        is_object=lambda table: isinstance(table, pd.DataFrame),
    ),
    _Source(lambda table, _: read_arrow_stream(table), is_object=_having("__arrow_c_stream__")),
    # A lazy frame of Polars, and a dataset of Arrow.
    _Source(lambda lazy, _: read_arrow_stream(lazy.collect()), is_object=_having("collect_schema")),
    _Source(
        lambda dataset, _: read_arrow_stream(dataset.scanner().to_reader()),
        is_object=_having("scanner"),
    ),
)
TABLE_EXTENSIONS = (*(name for source in _SOURCES for name in source.extensions), ".db")


def is_table_in_memory(table: object) -> bool:
    """Whether `table` is a frame of pandas, Polars or Arrow, or anything with an Arrow stream."""
    return any(source.is_object(table) for source in _SOURCES)


def check_tables_fit(*tables: object, encoding: str) -> None:
    """Before they are read. A table's cells are all held at once, and take no less than in it."""
    paths = {Path(table) for table in tables if isinstance(table, str | Path)}
    files = set()
    for path in paths:
        with suppress(OSError, InvalidDataError):  # Reading it will say what is wrong.
            files |= set(filter(Path.is_file, locate(path).files()))
    # Only a part of these may be wanted.
    divisible = (*_WORKBOOKS, *_SQLITE, *_DUCKDB, ".db", ".zip")
    size = sum(file.stat().st_size for file in files if file.suffix.lower() not in divisible)
    check_room_for(f"scoring {' and '.join(sorted(path.name for path in paths))}", size, encoding)


def open_sheet(table: object, what: str, request: SheetRequest) -> Sheet:
    """Read a table from anywhere. `what` names it in messages if it has no name.

    `table` is a frame or a path: of a file, a folder or pattern of parts, a table within a
    database or an archive, or `-` for standard input.
    """
    if isinstance(table, str | Path):
        sheet = _read_path(str(Path(table)), request)
    else:
        sheet = _read_object(table, f"the {what} table", request)
    sheet.spread_vectors()
    return sheet


def _read_object(table: object, name: str, request: SheetRequest) -> Sheet:
    source = next((source for source in _SOURCES if source.is_object(table)), None)
    if source is None:
        raise InvalidDataError(
            f"{name} must be a path or a DataFrame of pandas, Polars or Arrow, not a "
            f"{type(table).__name__}"
        )
    with blaming(name, "a table"):
        sheet = _read(source, table, request)
    sheet.name = name
    return sheet


def _read_path(name: str, request: SheetRequest) -> Sheet:
    if name == STANDARD_INPUT:
        return _read_file(_standard_input(), request)
    location = locate(name)
    if location.has_parts:
        with blaming(name, "a table"):
            return _read_folder(name, location, request)
    if location.inner:
        if request.table or request.query:
            raise InvalidDataError(f"{name}: this names a table, so give no other table or query")
        request = replace(request, table=location.inner)
    with blaming(location.base, "a table"):
        content = _content_at(location.base)
    return _read_file(File(str(location.base), content), request)


def _read_folder(name: str, location: Location, request: SheetRequest) -> Sheet:
    def read(part: str, request: SheetRequest) -> Sheet:
        return _read_file(File(part, location.base / part), request)

    return read_parts(name, location.names(), request, read)


def _content_at(path: Path) -> Path | bytes:
    """A pipe, such as a shell's `<(command)`, can be read only once."""
    if not path.is_fifo():
        return path
    with path.open("rb") as pipe:
        return all_bytes(pipe)


def _standard_input() -> File:
    name = "standard input"
    with blaming(name, "a table"):
        if sys.stdin is None or sys.stdin.isatty():
            raise InvalidDataError("nothing is piped into it; pipe a table in, or name a file")
        if not (content := all_bytes(sys.stdin.buffer)):
            raise InvalidDataError("it is empty, or has been read as another table already")
    return File(name, content)


def _read_file(file: File, request: SheetRequest) -> Sheet:
    with blaming(file.name, "a table"):
        if file.size == 0:
            raise EmptyTableError("it is empty")
        source = _source_of(file)
        if not source.holds_tables:
            check_limit(file.size, MAX_FILE_BYTES, "bytes", _SMALLER)
        return _read(source, file, request)


def _source_of(file: File) -> _Source:
    for source in _SOURCES:
        if file.extension in source.extensions or (
            file.extension in _UNTELLING
            and source.signature is not None
            and re.match(source.signature, file.signature)
        ):
            return source
    raise InvalidDataError(f"a table's name must end in one of {', '.join(TABLE_EXTENSIONS)}")


def _read(source: _Source, given: object, request: SheetRequest) -> Sheet:
    if (request.table or request.query) and not source.holds_tables:
        wanted = "a query" if request.query else f"a table {request.table!r}"
        raise InvalidDataError(f"it is no database, so {wanted} cannot be read from it")
    return source.read(given, request)
