"""The queue as a reader has asked for it: searched, filtered and sorted."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from starlette.datastructures import QueryParams

from data_contracts.graph import Array
from data_contracts.records import NOBODY, ROLE_COLUMN, Column
from gadmore_app.review._state import ANOMALOUS, FLAGGED, NORMAL, State
from gadmore_app.review.desk import Desk

_STATUSES = {
    "alerted": ("Open alerts", (0, FLAGGED)),
    "open": ("Open", (0, FLAGGED)),
    "flagged": ("Open and flagged", (FLAGGED,)),
    "anomalous": ("Anomalous", (ANOMALOUS,)),
    "normal": ("Normal", (NORMAL,)),
    "all": ("Any", (0, FLAGGED, NORMAL, ANOMALOUS)),
}

_SEARCHED_REASONS = 1000  # those of the highest nodes
_MAX_WORDS = 8

# Some texts in lower case, and for a mask of those that match, the nodes that they belong to.
_Texts = tuple[pa.Array | pa.ChunkedArray, Callable[[Array], Array]]


class Queue:
    """Selects and orders nodes by the parameters `q`, `status`, `evidence`, `role` and `ring`."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._book = desk, desk.book
        self.statuses = {
            key: title
            for key, (title, _) in _STATUSES.items()
            if desk.source.monitor or key != "alerted"
        }
        self._texts = list(self._searchable())
        self._with_word = lru_cache(_MAX_WORDS)(self._find)
        self._by_events = np.argsort(-self._book.analysed.num_events, kind="stable")

    def status(self, query: QueryParams) -> str:
        """A search is for something in particular, so it finds reviewed nodes too."""
        given = query.get("status", "")
        if given in self.statuses:
            return given
        return "all" if query.get("q", "").strip() else next(iter(self.statuses))

    def nodes(self, state: State, query: QueryParams) -> Array:
        """All that match, in the order that was asked for."""
        own, status = state.round, self.status(query)
        is_wanted = np.isin(np.arange(ANOMALOUS + 1), _STATUSES[status][1])[state.marks]
        if status == "alerted":
            is_wanted &= np.bincount(np.fromiter(state.case_of, np.int64), None, len(is_wanted)) > 0
        if (kind := query.get("evidence")) in own.reasons.assessment.parts:
            is_wanted &= own.reasons.adding_much(slice(None))[kind]
        role, roles = self._book.analysed.roles[0], self._book.role_titles
        if query.get("role") in roles:
            is_wanted &= role == roles.index(query["role"])
        if (ring := query.get("ring")) in ("any", "none"):
            is_wanted &= (own.rings.number > 0) == (ring == "any")
        elif ring and ring.isdecimal():
            is_wanted &= own.rings.number == int(ring[:9])
        for word in query.get("q", "").lower().split()[:_MAX_WORDS]:
            is_wanted &= self._with_word(word) | self._noted(state, word)

        order = {"score": own.by_score, "events": self._by_events}.get(query.get("sort", ""))
        if query.get("sort") == "id":
            order = np.arange(len(is_wanted))  # A graph's nodes are in order of id.
        order = own.queue if order is None else order
        return order[is_wanted[order]][:: -1 if query.get("reverse") else 1]

    def _noted(self, state: State, word: str) -> Array:
        history = state.ledger.history
        has_it = history["note"].astype("string").str.lower().str.contains(word, regex=False)
        found = np.zeros(self._book.graph.num_nodes, bool)
        found[history["node"][has_it & (history["node"] >= 0) & history["undone_at"].isna()]] = True
        return found

    def _find(self, word: str) -> Array:
        found = np.zeros(self._book.graph.num_nodes + 1, bool)  # The last entry is for NOBODY.
        for texts, owners in self._texts:
            matches = (
                pc.match_substring(texts, word).fill_null(False).to_numpy(zero_copy_only=False)
            )
            if matches.any():
                found[owners(matches)] = True
        return found[:NOBODY]

    def _searchable(self) -> Iterator[_Texts]:
        """Ids, the words in the node table, shared identifiers, and the first reasons."""
        graph, records, first = self._book.graph, self._book.records, self._desk.first
        yield _lowered(pd.Series(graph.node_ids).astype("string")), np.flatnonzero
        for cells in self._book.left_out.nodes.values():
            yield _lowered(cells), np.flatnonzero
        for column in (records.peer_group, *records.node_columns):
            if column and column.kind == "category" and column.name != ROLE_COLUMN:
                yield _levels(column, np.arange(graph.num_nodes))
        for column in records.identifiers:
            yield _levels(column, graph.event_ends[0])
        highest = first.by_score[:_SEARCHED_REASONS]
        yield _lowered(first.reasons.full(highest)), highest.__getitem__


def _levels(column: Column, owners: Array) -> _Texts:
    """`owners` has the node of each of the category's cells."""
    return _lowered(column.levels), lambda found: owners[np.append(found, False)[column.codes()]]


def _lowered(texts: object) -> pa.Array | pa.ChunkedArray:
    return pc.utf8_lower(
        texts if isinstance(texts, pa.ChunkedArray) else pa.array(texts, pa.string())
    )
