"""A table or a query's result from a SQLite or DuckDB file, which is only ever read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from data_contracts.errors import InvalidDataError
from data_contracts.wording import listed
from gadmore_core.reading.sheets._arrow import read_arrow_stream
from gadmore_core.reading.sheets._layout import SheetRequest
from gadmore_core.reading.sheets._mixed_types import array_of, in_one_type
from gadmore_core.reading.sheets._sheet import Sheet, cleaned
from gadmore_core.reading.sheets._streams import File, within_limits

_ONLY_SELECT = "a query must be one SELECT statement, which only reads this database"
_BATCH_ROWS = 10_000

_SQLITE_TABLES = (
    "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
)
_SQLITE_READS = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)

_DUCKDB_TABLES = "SELECT table_schema, table_name FROM information_schema.tables"
_DUCKDB_SETTINGS: dict[str, Any] = {
    "enable_external_access": False,  # no other file, no network, no ATTACH and no LOAD
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,  # or a query could name this program's variables
    "temp_directory": "",  # or a large query would spill into a folder beside the database
    "allowed_configs": ["TimeZone"],
    "lock_configuration": True,
}


def read_sqlite(file: File, request: SheetRequest) -> Sheet:
    """Read the table or the query that `request` names, or else the only table."""
    with _sqlite_at(_path_of(file)) as database:
        tables = {name: _quoted(name) for (name,) in database.execute(_SQLITE_TABLES)}
        name, query = _chosen(file, tables, request)
        database.set_authorizer(_only_reading)
        try:
            cursor = database.execute(query)
        except sqlite3.Error as error:
            is_refused = isinstance(error, sqlite3.ProgrammingError) or "authoriz" in str(error)
            raise InvalidDataError(
                _ONLY_SELECT if is_refused else f"SQLite says: {error}"
            ) from error
        if cursor.description is None:
            raise InvalidDataError(_ONLY_SELECT)
        names = [column[0] for column in cursor.description]
        batches = list(within_limits(_batches_of(cursor, names)))
    # SQLite types each cell, and not each column.
    cells = (in_one_type([cleaned(batch[i]) for batch in batches]) for i in range(len(names)))
    rows = np.arange(1, sum(map(len, batches)) + 1, dtype=np.int32)
    return Sheet.of(name, names, cells, rows)


def read_duckdb(file: File, request: SheetRequest) -> Sheet:
    """Read the table or the query that `request` names, or else the only table."""
    import duckdb  # Few users need it, and it takes a while to load.

    try:
        with duckdb.connect(_path_of(file), read_only=True, config=_DUCKDB_SETTINGS) as database:
            database.execute("SET TimeZone = 'UTC'")  # or scores would depend on the machine's
            tables = {
                table if schema == "main" else f"{schema}.{table}": _quoted(schema, table)
                for schema, table in database.execute(_DUCKDB_TABLES).fetchall()
            }
            name, query = _chosen(file, tables, request)
            kinds = [statement.type for statement in database.extract_statements(query)]
            if kinds != [duckdb.StatementType.SELECT]:
                raise InvalidDataError(_ONLY_SELECT)
            return read_arrow_stream(database.sql(query), name, first_row=1)
    except duckdb.PermissionException as error:
        raise InvalidDataError(_ONLY_SELECT) from error
    except duckdb.Error as error:
        raise InvalidDataError(f"DuckDB says: {str(error).splitlines()[0]}") from error


def _path_of(file: File) -> Path:
    if isinstance(file.content, bytes):
        raise InvalidDataError("a database must be a file of its own, and not piped or zipped")
    return file.content.resolve()


@contextmanager
def _sqlite_at(path: Path) -> Iterator[sqlite3.Connection]:
    """A database that nobody is writing is read without locks.

    Locks would leave files beside a database in WAL mode, and fail in a read-only folder.
    """
    is_idle = not any(Path(f"{path}{ending}").exists() for ending in ("-wal", "-journal"))
    written, address = path.stat().st_mtime_ns, f"{path.as_uri()}?mode=ro&immutable={is_idle:d}"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            yield database
    finally:  # A torn read can fail in any way, and this is then the cause.
        if is_idle and path.stat().st_mtime_ns != written:
            raise InvalidDataError("it changed while it was read; run again, or read a copy")


def _batches_of(cursor: sqlite3.Cursor, names: list[str]) -> Iterator[pa.RecordBatch]:
    while rows := cursor.fetchmany(_BATCH_ROWS):
        columns = [array_of([row[index] for row in rows]) for index in range(len(names))]
        yield pa.record_batch(columns, names)


def _only_reading(action: int, table: str | None, *_: str | None) -> int:
    # SQLite asks for this when it sets up a function such as json_each. Nothing is written.
    declares_function = (action, table) == (sqlite3.SQLITE_UPDATE, "sqlite_master")
    is_allowed = action in _SQLITE_READS or declares_function
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def _chosen(file: File, tables: dict[str, str], request: SheetRequest) -> tuple[str, str]:
    """A name for messages, and the query. `tables` has each table's name, and the same in SQL."""
    if request.query:
        return f"{file.name} (query)", request.query
    if not tables:
        raise InvalidDataError("it has no tables")
    names = sorted(tables)
    if request.table:
        matching = [name for name in names if name.casefold() == request.table.casefold()]
        if not matching:
            raise InvalidDataError(
                f"there is no table {request.table!r}; it has {listed(names, 40)}"
            )
        names = matching
    if len(names) > 1:
        raise InvalidDataError(
            f"it has the tables {listed(names, 40)}; choose with --table or --nodes-table, or "
            f"after the file's name, as in {Path(file.name).name}/{names[0]}"
        )
    return f"{file.name} (table {names[0]})", f"SELECT * FROM {tables[names[0]]}"


def _quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)
