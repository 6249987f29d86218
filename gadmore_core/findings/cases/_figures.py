"""Plain figures of a case, beside those of similar nodes and those of its own past."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import DAY, NOBODY
from data_contracts.sharing import distinct
from gadmore_core.findings.cases._case import Case
from gadmore_core.findings.cases._casebook import Casebook

_MAX_CURRENCIES = 2
_RECENT = 0.2  # Without an episode, this last share of a case's time is set against the rest.


# By name, a figure's value for each node, and its known values in each group of peers.
_Compared = dict[str, tuple[Array, list[Array]]]


class Figure(NamedTuple):
    """One figure of a case, against its peers."""

    name: str
    own: str  # for a ring, that of its median member
    typical: str  # the median over the peers that have the figure
    above: float  # the share of those peers that have less


class Past(NamedTuple):
    """A case's figures in one period, against those before it."""

    period: str
    rows: list[tuple[str, str, str]]  # a name, the figure in that period, and the one before


class _Side(NamedTuple):
    """Events as seen from one of their ends."""

    verb: str
    partner: str
    owner: Array
    other: Array
    event: Array


class Figures:
    """Works out each figure once for all the nodes of a graph."""

    def __init__(self, book: Casebook) -> None:
        self._book, self._records = book, book.records
        self._counts = self._with_peers(self._counts_of_all())
        self._amounts = lru_cache(2 * _MAX_CURRENCIES)(
            lambda currency: self._with_peers(self._amounts_of_all(currency))
        )
        self._amounts(0)

    def against_peers(self, case: Case) -> list[Figure]:
        """A ring is compared with the peers of its highest member."""
        figures = dict(self._counts)
        for currency in self._currencies(case.events):
            figures |= self._amounts(currency)
        group, found = self._book.analysed.peers.group_of[case.members[0]], []
        for name, (values, by_group) in figures.items():
            own, theirs = _known(values[case.members]), by_group[group]
            if len(own) and len(theirs):
                value, typical = _median(own), _median(theirs)
                above = float(theirs.searchsorted(value) / len(theirs))
                found.append(Figure(name, spelling.amount(value), spelling.amount(typical), above))
        return found

    def _with_peers(self, figures: Iterable[tuple[str, Array]]) -> _Compared:
        """Everyone comes after the groups, at -1, which is the group of a node without peers."""
        groups = [*self._book.analysed.peers, slice(None)]
        return {name: (own, [_known(own[group]) for group in groups]) for name, own in figures}

    def against_past(self, case: Case) -> Past | None:
        """The time of a case's episode against all before it. None if there is no such past."""
        book, column = self._book, self._records.time
        if column is None or book.span is None:
            return None
        events = book.completed(case.events)
        times, picked = column.values[events], column.values[next(iter(case.episodes), events[:0])]
        if np.isnan(times).all():
            return None
        first, end = np.nanmin(times), np.nanmax(times)
        start = end - _RECENT * (end - first)
        if not np.isnan(picked).all() and np.nanmin(picked) > first:
            start, end = np.nanmin(picked), np.nanmax(picked)
        during, before = events[(times >= start) & (times <= end)], events[times < start]
        if not (len(during) and len(before) and start > book.span[0]):
            return None
        # A reason speaks of days, so an episode of a few minutes is compared with a usual day.
        least = min(DAY if column.kind == "date" else np.inf, (book.span[1] - book.span[0]) / 50)
        scale = max(end - start, least) / (start - max(first, book.span[0]))
        pairs = zip(self._sides(during), self._sides(before), strict=True)
        rows = [row for now, then in pairs for row in self._changes(case, now, then, scale)]
        return Past(book.wording.period(during).strip(), rows)

    def _changes(
        self, case: Case, now: _Side, then: _Side, scale: float
    ) -> Iterator[tuple[str, str, str]]:
        """`scale` brings the time before to the length of the period."""
        now, then = (
            _only(side, self._book.among(case.members, side.owner)) for side in (now, then)
        )
        if len(now.event) == 0:
            return
        usual = _roughly(scale * len(then.event))
        yield f"{self._records.event_noun}s{now.verb}", f"{len(now.event):,}", usual
        others, known = (distinct(side.other[side.other != NOBODY]) for side in (now, then))
        if len(others):
            new = len(np.setdiff1d(others, known, assume_unique=True))
            yield f"new {now.partner}s", f"{new:,} of {len(others):,}", ""
        for currency in self._currencies(now.event):
            ours, past = (self._in(currency, side)[1] for side in (now, then))
            total, largest = self._titles(currency, now)
            yield total, spelling.amount(ours.sum()), spelling.amount(scale * past.sum())
            yield largest, spelling.amount(ours.max()), spelling.amount(past.max(initial=0))

    def _sides(self, events: Array) -> list[_Side]:
        source, target = self._book.graph.event_ends[:, events]
        if self._book.has_direction:
            senders, receivers = self._records.end_nouns
            sides = [
                _Side(" received", senders, target, source, events),
                _Side(" sent", receivers, source, target, events),
            ]
        else:
            both = (np.append(source, target), np.append(target, source), np.tile(events, 2))
            sides = [_Side("", "neighbour", *both)]
        return [_only(side, (side.owner != NOBODY) & (side.owner != side.other)) for side in sides]

    def _all_sides(self) -> list[_Side]:
        return self._sides(self._book.completed(np.arange(self._book.graph.event_ends.shape[1])))

    def _counts_of_all(self) -> Iterator[tuple[str, Array]]:
        records, num_nodes = self._records, self._book.graph.num_nodes
        if records.ends is None or records.identifiers:
            yield "neighbours", np.diff(self._book.analysed.adjacency.indptr).astype(np.float32)
        for side in self._all_sides() if records.ends is not None else ():
            count = np.bincount(side.owner, minlength=num_nodes)
            yield f"{records.event_noun}s{side.verb}", _where_any(count, count)
            others = {f"{side.partner}s": side.other} | {
                f"values of {column.name}": column.codes()[side.event]
                for column in records.identifiers
            }
            for name, other in others.items():
                pairs = distinct((side.owner << 32 | other)[other >= 0])
                number = np.bincount(pairs >> 32, minlength=num_nodes)
                yield name, _where_any(number, number)
            if records.rating:
                rated = _only(side, ~np.isnan(records.rating.values[side.event]))
                count = np.bincount(rated.owner, minlength=num_nodes)
                total = np.bincount(rated.owner, records.rating.values[rated.event], num_nodes)
                mean = total / np.maximum(count, 1)
                yield f"mean {records.rating.name}{side.verb}", _where_any(count, mean)

    def _amounts_of_all(self, currency: int) -> Iterator[tuple[str, Array]]:
        num_nodes = self._book.graph.num_nodes
        for side in self._all_sides() if self._records.amount else ():
            owner, amounts = self._in(currency, side)
            total, largest = np.bincount(owner, amounts, num_nodes), np.zeros(num_nodes)
            np.maximum.at(largest, owner, amounts)
            figures = (_where_any(total, own) for own in (total, largest))
            yield from zip(self._titles(currency, side), figures, strict=True)

    def _currencies(self, events: Array) -> list[int]:
        """The codes of those that these events use most. An export that names none has code 0."""
        if self._records.currency is None:
            return [0] if self._records.amount else []
        codes, counts = np.unique(self._records.currency.take(events).codes(), return_counts=True)
        return codes[np.argsort(-counts, kind="stable")[:_MAX_CURRENCIES]].tolist()

    def _in(self, currency: int, side: _Side) -> tuple[Array, Array]:
        """The owners and the amounts of a side's events in one currency."""
        assert self._records.amount is not None
        if self._records.currency is not None:
            side = _only(side, self._records.currency.take(side.event).codes() == currency)
        return side.owner, np.nan_to_num(self._records.amount.values[side.event].astype(float))

    def _titles(self, currency: int, side: _Side) -> tuple[str, str]:
        assert self._records.amount is not None
        what, column = f"{self._records.amount.name}{side.verb}", self._records.currency
        if column is not None:
            what += f" in {(*column.levels, 'no currency')[currency]}"
        return f"total {what}", f"largest {what}"


def _only(side: _Side, kept: Array) -> _Side:
    if kept.all():
        return side
    return side._replace(owner=side.owner[kept], other=side.other[kept], event=side.event[kept])


def _where_any(count: Array, values: Array) -> Array:
    return np.where(count > 0, values, np.nan)


def _known(values: Array) -> Array:
    """In ascending order, without the empty ones."""
    return np.sort(values[~np.isnan(values)])


def _median(ascending: Array) -> float:
    """The lower of the middle two, as in a reason."""
    return float(ascending[(len(ascending) - 1) // 2])


def _roughly(count: float) -> str:
    return f"{count:,.0f}" if count >= 10 else f"{count:.2g}"
