"""The file itself: its tables, its version and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from data_contracts.errors import reading, writing_to
from data_contracts.storage.formats import Format

CASE_STORE = Format("case-store", 1)

_SECONDS_TO_WAIT = 60  # for another process to finish writing
_TABLES = (
    "format (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    # One thing that a person did, such as deciding a whole ring or importing a file.
    "actions (id INTEGER PRIMARY KEY, made_at TEXT NOT NULL, undone_at TEXT)",
    """entries (
        action INTEGER NOT NULL REFERENCES actions,
        node_id TEXT NOT NULL,
        decision TEXT CHECK (decision IN ('anomalous', 'normal', 'open')),
        date TEXT,
        note TEXT NOT NULL
    )""",
    # What a monitor remembers from one run to the next. Each value is JSON.
    "state (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """files (
        name TEXT NOT NULL,
        stamp TEXT NOT NULL,
        digest TEXT NOT NULL,
        PRIMARY KEY (name, stamp)
    )""",
    "cases (id INTEGER PRIMARY KEY, merged_into INTEGER REFERENCES cases)",
    "members (node_id TEXT PRIMARY KEY, case_id INTEGER NOT NULL REFERENCES cases)",
    """alerts (
        alert_id INTEGER PRIMARY KEY,
        node_id TEXT NOT NULL,
        case_id INTEGER NOT NULL REFERENCES cases,
        status TEXT NOT NULL,
        score REAL NOT NULL,
        flagged INTEGER NOT NULL,
        reason TEXT NOT NULL,
        merged_cases TEXT NOT NULL,
        as_of TEXT,
        raised_at TEXT NOT NULL,
        strength REAL NOT NULL,
        last_action INTEGER NOT NULL,
        delivered_at REAL,
        delivered_to TEXT
    )""",
)
_INDEXES = (
    "entries_by_node ON entries (node_id)",
    "entries_by_action ON entries (action)",
    "members_by_case ON members (case_id)",
    "alerts_by_node ON alerts (node_id)",
    "alerts_by_delivery ON alerts (delivered_at)",
)


class CaseStore:
    """Opens the store in `folder`, and creates it if there is none.

    Any number of threads and processes may use it at once, since each use has its own connection.
    """

    def __init__(self, folder: Path) -> None:
        self.path = path = folder / "cases.sqlite"
        with writing_to(path):
            # It holds customers' ids and what people think of them, so only its owner may read it.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        with reading(path, "a case store"):
            if self._is_empty():
                self._create()
            with self.snapshot() as database:
                CASE_STORE.check(dict(database.execute("SELECT name, value FROM format")))

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """A connection for reading, which sees one state of the store throughout."""
        with self._connected() as database:
            database.execute("BEGIN")
            yield database

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A connection for writing. When the block ends, all of it is on the disk or none is."""
        with writing_to(self.path), self._connected() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def _connected(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.path, _SECONDS_TO_WAIT, isolation_level=None))

    def _is_empty(self) -> bool:
        with self.snapshot() as database:
            return database.execute("SELECT 1 FROM sqlite_master").fetchone() is None

    def _create(self) -> None:
        """Another process may be creating it too, so each step allows for being done already."""
        with self.transaction() as database:
            for table in _TABLES:
                database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            for index in _INDEXES:
                database.execute(f"CREATE INDEX IF NOT EXISTS {index}")
            stamp = CASE_STORE.stamp.items()
            database.executemany("INSERT OR IGNORE INTO format VALUES (?, ?)", stamp)


def now() -> str:
    """The time at which a person or a monitor did something, as the store keeps it."""
    return datetime.now(UTC).isoformat(timespec="seconds")
