"""Which parties a case's picture shows: those that matter most, and those that were asked for."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.sharing import distinct
from data_contracts.wording import counted
from gadmore_core.findings.cases._case import Case
from gadmore_core.findings.cases._ties import SharedValues, Ties

MARKS = ("", "flagged", "normal", "anomalous")  # what is known of a node, by its code

_MAX_BOXES = 200
_VALUES_EXPANDED = 2  # at first, so that the picture shows who else has them


@dataclass
class Neighbour:
    """A party outside the core or, with no `party`, all those that there was no room for."""

    party: int | None
    parent: "Neighbour | None"  # None for the core
    column: int  # below zero on the left, where those are who sent to the core
    label: str
    detail: str
    is_expanded: bool | None = None  # None if there is nothing more to show


class _Tally(NamedTuple):
    """The ties between some parties and the others, with those others."""

    other: Array
    own: Array
    inward: Array  # whether the tie leads from the other party
    event: Array


class Surroundings:
    """The core of a picture, the neighbours around it, and the ties among them all.

    Args:
        case: What the picture is of.
        core: The nodes in the middle, which include the case's members.
        marks: Each node's position in `MARKS`. With None, the picture says nothing of others.
        toggled: The parties that the reader has expanded or, if they start so, folded.
        most: How many neighbours to show on each side.
    """

    def __init__(
        self,
        case: Case,
        core: Array | None = None,
        marks: Array | None = None,
        toggled: Collection[int] = (),
        most: int = 6,
    ) -> None:
        self.case, self.core = case, case.members if core is None else core
        self._book, self._parties, self._marks = case.book, case.book.parties, marks
        self._most, self._toggled = most, toggled
        self.neighbours: list[Neighbour] = []
        self._placed = set(self.core.tolist())

        events = [case.events, case.picked]
        if len(self.core) > len(case.members):
            shared = self._book.analysed.events_of(self.core)
            events.append(self._book.sides(self.core, shared)["between members"])
        self._add(None, self._ties(case.events))
        cited = self._ties(case.picked)
        for neighbour in self.neighbours:  # The list grows meanwhile.
            if neighbour.party is None or len(self.neighbours) > _MAX_BOXES:
                continue
            if neighbour.is_expanded:
                events.append(self._parties.events_of(neighbour.party))
                self._add(neighbour, self._ties(events[-1]))
            elif abs(neighbour.column) == 1 and self._parties.sort(neighbour.party) == "node":
                self._add(neighbour, cited)  # A chain goes on beyond the case's own neighbours.
        ties = self._ties(distinct(np.concatenate(events)))
        shown = np.isin([ties.source, ties.target], list(self._placed)).all(axis=0)
        if isinstance(self._parties, SharedValues):  # A row's other values would be a tangle.
            expanded = np.array([one.party for one in self.neighbours if one.is_expanded], int)
            shown &= np.isin([ties.source, ties.target], [*self.core, *expanded]).any(axis=0)
        self.ties = Ties(*(own[shown] for own in ties))

    @property
    def nodes(self) -> Array:
        """The nodes among all the parties that are shown."""
        return np.array(
            [one for one in self._placed if self._parties.sort(one) == "node"], np.int64
        )

    def mark(self, party: int | None) -> str:
        """One of `MARKS`."""
        is_node = party is not None and self._parties.sort(party) == "node"
        return MARKS[self._marks[party]] if is_node and self._marks is not None else ""

    def _ties(self, events: Array) -> Ties:
        """A payment that failed ties nobody, but a device is shared whatever was done with it."""
        is_shared = isinstance(self._parties, SharedValues)
        return self._parties.ties(events if is_shared else self._book.completed(events))

    def _add(self, parent: Neighbour | None, ties: Ties) -> None:
        """Place the neighbours of `parent` that have no place yet."""
        own = self.case.members if parent is None else np.array([parent.party])
        sends, receives = (self._book.among(own, end) for end in ties[:2])
        at = np.flatnonzero(sends != receives)
        source, target, inward = ties.source[at], ties.target[at], receives[at]
        other = np.where(inward, source, target)
        tally = _Tally(other, np.where(inward, target, source), inward, ties.event[at])
        tally = _only(tally, ~np.isin(other, list(self._placed)))
        if len(tally.other) == 0:
            return
        others, sends_more = self._by_importance(tally, parent)
        if parent is not None:
            columns = {parent.column + int(np.sign(parent.column)): others}
        elif self._book.has_direction:
            columns = {-1: others[sends_more], 1: others[~sends_more]}
        elif self._book.records.identifiers and not self.case.is_ring:
            columns = {1: others}
        else:
            columns = {1: others[::2], -1: others[1::2]}
        for column, some in columns.items():
            shown = some if len(some) <= self._most + 1 else some[: self._most]
            for party in shown.tolist():
                self._place(party, parent, column, _only(tally, tally.other == party))
            if len(rest := some[len(shown) :]):
                events = tally.event[np.isin(tally.other, rest)]
                label, detail = f"and {len(rest):,} more", self._book.summary(distinct(events))
                self.neighbours.append(Neighbour(None, parent, column, label, detail))

    def _by_importance(self, tally: _Tally, parent: Neighbour | None) -> tuple[Array, Array]:
        """The other parties, and whether each sent more than it received."""
        others, which = np.unique(tally.other, return_inverse=True)
        size = self._book.sizes(tally.event) + 1e-9
        is_cited = np.bincount(which, self.case.cites(tally.event)) > 0
        members = np.bincount(distinct(which << 32 | tally.own) >> 32)
        is_marked = np.zeros(len(others), bool)
        # One who expands a neighbour is following money, and wants its largest sums first.
        if self._marks is not None and not (parent and self._book.records.amount):
            are_nodes = others < len(self._marks)
            suspicious = [MARKS.index("flagged"), MARKS.index("anomalous")]
            is_marked[are_nodes] = np.isin(self._marks[others[are_nodes]], suspicious)
        is_toggled = np.isin(others, list(self._toggled))
        order = np.lexsort((np.bincount(which, size), is_marked, members, is_cited))[::-1]
        # What the reader has expanded must stay in sight, but need not move.
        is_kept = is_toggled[order] | (np.arange(len(order)) < self._most - is_toggled.sum())
        order = order[np.argsort(~is_kept, kind="stable")]
        return others[order], np.bincount(which, np.where(tally.inward, size, -size))[order] > 0

    def _place(self, party: int, parent: Neighbour | None, column: int, tally: _Tally) -> None:
        book, parties, starts_expanded = self._book, self._parties, False
        detail = book.summary(distinct(tally.event))
        if isinstance(parties, SharedValues) and parties.sort(party) == "value":
            name, sharers = parties.sharing(party)
            detail = f"{name} of {counted(sharers, book.records.node_noun)}"
            starts_expanded = len(self._placed) - len(self.core) < _VALUES_EXPANDED
        elif (members := len(np.unique(tally.own))) > 1:
            total = f", {book.wording.total(tally.event)}" if book.records.amount else ""
            detail = counted(members, "member") + total
        elif book.has_direction and tally.inward.any() and not tally.inward.all():
            came, went = (self._total(tally.event[own]) for own in (tally.inward, ~tally.inward))
            detail = f"sent {came}, got {went}"
        self._placed.add(party)
        is_expanded: bool | None = starts_expanded != (party in self._toggled)
        if parties.sort(party) == "unknown" or (
            parties.sort(party) == "node"
            and not book.records.identifiers
            and book.analysed.num_events[party] == len(tally.event)
        ):
            is_expanded = None
        self.neighbours.append(
            Neighbour(party, parent, column, parties.name(party), detail, is_expanded)
        )

    def _total(self, events: Array) -> str:
        has_amounts = self._book.records.amount
        return self._book.wording.total(events) if has_amounts else f"{len(events):,}"


def _only(tally: _Tally, kept: Array) -> _Tally:
    return _Tally(*(own[kept] for own in tally))
