"""The store's history as people remember it: one line for each thing that they did."""

from datetime import datetime
from typing import NamedTuple

import pandas as pd

_NAMED = 3  # nodes, of those that one action decided


class Action(NamedTuple):
    """A verdict, a note or an import, on one node or on many."""

    number: int
    made_at: str  # in the machine's time zone
    decision: str  # as in the store, `note` for none, or `imported` for several
    note: str
    nodes: list[tuple[str, bool]]  # the first few ids, and whether this export has each
    num_nodes: int
    is_undone: bool


def actions_in(history: pd.DataFrame) -> list[Action]:
    """From rows of a ledger's history, the latest first."""
    entries: dict[int, list[tuple[str, int, str, str, str, bool]]] = {}
    history = history.assign(
        decision=history["decision"].fillna("note"), undone=history["undone_at"].notna()
    )
    columns = ("action", "node_id", "node", "decision", "note", "made_at", "undone")
    for action, *rest in zip(*(history[name].tolist() for name in columns), strict=True):
        entries.setdefault(action, []).append(tuple(rest))
    actions = []
    for number, own in sorted(entries.items(), reverse=True):
        *_, decision, note, made_at, is_undone = own[0]
        actions.append(
            Action(
                number,
                f"{datetime.fromisoformat(made_at).astimezone():%Y-%m-%d %H:%M %Z}",
                decision if all(entry[2] == decision for entry in own) else "imported",
                note,
                [(name, node >= 0) for name, node, *_ in own[:_NAMED]],
                len(own),
                is_undone,
            )
        )
    return actions
