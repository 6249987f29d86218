"""A monitor's alerts, and the cases that group them."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeAlias

import pandas as pd

from data_contracts.storage.cases._database import CaseStore, now
from data_contracts.storage.cases._verdicts import STANDING

# The store calls a new alert `joined` if it falls in a case that an earlier run opened.
Status: TypeAlias = Literal["new", "worsened", "reopened"]

ALERT_COLUMNS = (
    *("node_id", "case_id", "status", "score", "flagged", "reason"),
    *("merged_cases", "as_of", "raised_at", "alert_id"),
)

_ALERTS = f"SELECT {', '.join(ALERT_COLUMNS)} FROM alerts"
# An alert that was raised after a node was cleared opens the node again.
_MEMBERS = f"""
    SELECT node_id, members.case_id,
        CASE WHEN label THEN 'confirmed' WHEN action > last_action THEN 'cleared' ELSE 'open' END
            AS status,
        score, reason, as_of, strength
    FROM members
    JOIN (SELECT *, max(alert_id) FROM alerts GROUP BY node_id) USING (node_id)
    LEFT JOIN ({STANDING}) USING (node_id)
    ORDER BY members.case_id, score DESC, node_id
"""
_MOST_URGENT_FIRST = ["open", "confirmed", "cleared"]


class Alert(NamedTuple):
    """What a monitor has to say about one node."""

    node_id: str
    status: Status
    score: float
    flagged: bool
    reason: str
    strength: float  # its evidence before verdicts: 0 for a typical node, and 1 at the flag line
    # The nodes in its ring that are not cleared. Their cases and its own become one.
    partners: Sequence[str] = ()


class Cases:
    """The cases and alerts in a store. A node is in one case at most, and its id is text."""

    def __init__(self, store: CaseStore) -> None:
        self._store = store

    def members(self) -> pd.DataFrame:
        """Each node that has been alerted: `node_id`, `case_id` and `status`.

        The status is `open`, `confirmed` or `cleared`. `score`, `reason`, `as_of` and `strength`
        are those of the node's latest alert.
        """
        return self._table(_MEMBERS)

    def summary(self) -> pd.DataFrame:
        """Each case's `case_id`, `status` and number of `members`, with its best member's row.

        A case is open while any member is, and otherwise confirmed if any member is. The open
        cases come first, by score.
        """
        members = self.members()
        members["status"] = pd.Categorical(members["status"], _MOST_URGENT_FIRST, ordered=True)
        cases = members.groupby("case_id", as_index=False).agg(
            status=("status", "min"),
            members=("node_id", "size"),
            **{name: (name, "first") for name in ("node_id", "score", "reason")},
        )
        cases = cases.sort_values(["status", "score"], ascending=[True, False], ignore_index=True)
        return cases.astype({"status": str})

    def alerts(self, case_id: int | None = None) -> pd.DataFrame:
        """Every alert, or those of one case and of the cases that merged into it, oldest first."""
        if case_id is None:
            return self._alerts("1")
        own = "node_id IN (SELECT node_id FROM members WHERE case_id = ?)"
        return self._alerts(own, self.current_id(case_id))

    def current_id(self, case_id: int) -> int:
        """The id of the case that this one has merged into, or else its own."""
        with self._store.snapshot() as database:
            found = database.execute("SELECT merged_into FROM cases WHERE id = ?", (int(case_id),))
            return (found.fetchone() or [None])[0] or int(case_id)

    def precision(self) -> tuple[int, int]:
        """How many of the alerted nodes were found anomalous, and how many were reviewed."""
        query = f"SELECT total(label), count(*) FROM members JOIN ({STANDING}) USING (node_id)"
        with self._store.snapshot() as database:
            anomalous, reviewed = database.execute(query).fetchone()
        return int(anomalous), reviewed

    def count_since(self, moment: datetime) -> int:
        """The number of alerts that were raised on data up to `moment` or later."""
        with self._store.snapshot() as database:
            query = "SELECT count(*) FROM alerts WHERE as_of >= ?"
            return database.execute(query, (moment.isoformat(sep=" "),)).fetchone()[0]

    @contextmanager
    def delivery(self, destination: str, asked_at: float) -> Iterator[pd.DataFrame]:
        """The alerts that nobody has had yet. They count as delivered once the block succeeds.

        Args:
            destination: The file that they will replace, or empty if they replace nothing.
            asked_at: When the run was asked for, as a Unix time. What another run has written to
                the same file since then is included, or this run would wipe it out unread.
        """
        due = "delivered_at IS NULL OR (delivered_at >= ? AND delivered_to = nullif(?, ''))"
        alerts = self._alerts(due, asked_at, destination)
        yield alerts
        with self._store.transaction() as database:
            database.executemany(
                "UPDATE alerts SET delivered_at = ?, delivered_to = ? WHERE alert_id = ?",
                [(time.time(), destination, alert) for alert in alerts["alert_id"].tolist()],
            )

    def _alerts(self, condition: str, *values: Any) -> pd.DataFrame:
        table = self._table(f"{_ALERTS} WHERE {condition} ORDER BY alert_id", *values)
        kinds = {"case_id": "int64", "score": float, "flagged": bool, "alert_id": "int64"}
        return table.astype(dict.fromkeys(ALERT_COLUMNS, "string") | kinds)

    def _table(self, query: str, *values: Any) -> pd.DataFrame:
        with self._store.snapshot() as database:
            return pd.read_sql_query(query, database, params=values)


def add_alerts(database: sqlite3.Connection, alerts: Sequence[Alert], as_of: str | None) -> None:
    """Put each alert in a case. Of the cases that a ring joins, the oldest keeps its id."""
    case_of: dict[str, int] = dict(database.execute("SELECT node_id, case_id FROM members"))
    (last_old_case,) = database.execute("SELECT coalesce(max(id), 0) FROM cases").fetchone()
    (last_action,) = database.execute("SELECT coalesce(max(id), 0) FROM actions").fetchone()
    merged: dict[int, list[int]] = {}
    for alert in alerts:
        group = (alert.node_id, *alert.partners)
        case, *others = sorted({case_of[node] for node in group if node in case_of}) or [0]
        case = case or database.execute("INSERT INTO cases DEFAULT VALUES").lastrowid or 0
        for other in others:
            _merge(database, other, case)
            case_of |= {node: case for node, own in case_of.items() if own == other}
            merged.setdefault(case, []).extend([other, *merged.pop(other, [])])
        case_of[alert.node_id] = case
        database.execute("INSERT OR REPLACE INTO members VALUES (?, ?)", (alert.node_id, case))

    for node_id, status, *facts, strength, _ in alerts:
        case = case_of[node_id]
        told = "joined" if status == "new" and case <= last_old_case else status
        others_text = " ".join(map(str, sorted(merged.get(case, ()))))
        database.execute(
            "INSERT INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            (node_id, case, told, *facts, others_text, as_of, now(), strength, last_action),
        )


def _merge(database: sqlite3.Connection, case: int, into: int) -> None:
    database.execute("UPDATE members SET case_id = ? WHERE case_id = ?", (into, case))
    database.execute("UPDATE cases SET merged_into = ? WHERE ? IN (id, merged_into)", (into, case))
