"""What people decided about nodes, and their notes. Nothing is ever deleted."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias

import pandas as pd

from data_contracts.storage.cases._database import CaseStore, now

Decision: TypeAlias = Literal["anomalous", "normal", "open"]  # `open` takes a verdict back

_Entry: TypeAlias = tuple[str, Decision | None, str | None, str]  # node id, decision, date, note

_HISTORY = """
    SELECT action, node_id, decision, date, note, made_at, undone_at
    FROM entries JOIN actions ON action = actions.id
"""
# Beside max(), SQLite takes the other columns from the row that has the maximum.
STANDING = """
    SELECT node_id, decision = 'anomalous' AS label, date, note, action FROM (
        SELECT node_id, decision, date, note, action, max(entries.rowid) AS position
        FROM entries JOIN actions ON action = actions.id
        WHERE decision IS NOT NULL AND undone_at IS NULL GROUP BY node_id
    ) WHERE decision != 'open' ORDER BY position
"""


class Verdicts:
    """The verdicts and notes in a store. Node ids are kept as text.

    A verdict's `date` is how far the reviewer could see, which is the time of the last event in
    the data. What the node does after that is new evidence, whenever the review took place.
    """

    def __init__(self, store: CaseStore) -> None:
        self._store = store

    def record(
        self,
        node_ids: Iterable[Any],
        decision: Decision | None,
        *,
        note: str = "",
        date: datetime | None = None,
    ) -> int:
        """Decide these nodes, or with no `decision` only add a note. Returns the action's id."""
        return self._add((str(node), decision, _iso(date), note) for node in node_ids)

    def take_in(self, labels: pd.DataFrame, *, date: datetime | None = None) -> int:
        """Add a table from `read_labels`, and return how many of its verdicts were new.

        `date` is for the rows that have none. A verdict that the store has had before is skipped,
        so giving an old file again neither renews a clearance nor overturns a later decision.
        """
        past = self.history().dropna(subset="decision")
        undated = set(zip(past["node_id"], past["decision"], strict=True))
        dated = set(zip(past["node_id"], past["decision"], past["date"], strict=True))
        table = labels if "date" in labels else labels.assign(date=pd.NaT)
        table = table.sort_values("date", kind="stable").drop_duplicates("node_id", keep="last")
        entries: list[_Entry] = []
        for node, label, own in table[["node_id", "label", "date"]].itertuples(index=False):
            decision: Decision = "anomalous" if label else "normal"
            key, when = (str(node), decision), _iso(own)
            if not ((*key, when) in dated if when else key in undated):
                entries.append((*key, when or _iso(date), ""))
        if entries:
            self._add(entries)
        return len(entries)

    def undo(self, action: int) -> None:
        """Set an action aside, so that each of its nodes is as it was before."""
        with self._store.transaction() as database:
            database.execute(
                "UPDATE actions SET undone_at = ? WHERE id = ? AND undone_at IS NULL",
                (now(), action),
            )

    def standing(self) -> pd.DataFrame:
        """Each decided node's `node_id`, `label`, `date` and `note`, the oldest decision first.

        `Detector.adapt` takes this table, and it can be written as a file of labels.
        """
        with self._store.snapshot() as database:
            return pd.read_sql_query(STANDING, database).drop(columns="action")

    def history(self, node_id: Any = None) -> pd.DataFrame:
        """Every entry, or one node's, in order. An entry that was undone has `undone_at`."""
        where, values = ("", ()) if node_id is None else ("WHERE node_id = ?", (str(node_id),))
        with self._store.snapshot() as database:
            query = f"{_HISTORY} {where} ORDER BY entries.rowid"
            return pd.read_sql_query(query, database, params=values)

    def _add(self, entries: Iterable[_Entry]) -> int:
        with self._store.transaction() as database:
            added = database.execute("INSERT INTO actions (made_at) VALUES (?)", (now(),))
            rows = ((added.lastrowid, *entry) for entry in entries)
            database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
        assert added.lastrowid is not None
        return added.lastrowid


def _iso(date: datetime | None) -> str | None:
    """In UTC and without a zone, as `read_labels` gives dates."""
    if date is None or pd.isna(date):
        return None
    plain = date.astimezone(UTC).replace(tzinfo=None) if date.tzinfo else date
    return plain.isoformat(sep=" ")
