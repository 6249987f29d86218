"""How far a monitor has got: the files that it has seen, and what its last run left."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from data_contracts.storage.cases._cases import Alert, add_alerts
from data_contracts.storage.cases._database import CaseStore


class SeenFile(NamedTuple):
    """One version of a file in the watched folder."""

    name: str  # within the folder
    stamp: str  # its size and times, which show without reading it that it has not changed
    digest: str


class Progress:
    """What a monitor's runs have done so far."""

    def __init__(self, store: CaseStore) -> None:
        self._store = store

    def state(self) -> dict[str, Any]:
        """The values that the last run left, by name."""
        with self._store.snapshot() as database:
            found = database.execute("SELECT name, value FROM state")
            return {name: json.loads(value) for name, value in found}

    def files(self) -> list[SeenFile]:
        """Every version of every file that needs no second look."""
        with self._store.snapshot() as database:
            return list(map(SeenFile._make, database.execute("SELECT * FROM files")))

    def commit(
        self, state: Mapping[str, Any], files: Sequence[SeenFile], alerts: Sequence[Alert]
    ) -> None:
        """Record a run in one transaction, so that no file counts as seen without its alerts.

        The alerts take their date from the value `as_of` of `state`.
        """
        values = [(name, json.dumps(value)) for name, value in state.items()]
        with self._store.transaction() as database:
            database.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", values)
            database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", files)
            add_alerts(database, alerts, state["as_of"])
