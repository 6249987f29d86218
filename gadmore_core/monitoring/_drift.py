"""How the new rows differ from those before them."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from data_contracts.records import DAY, Column
from data_contracts.wording import counted, listed
from gadmore_core.monitoring._clock import dates_of, latest
from gadmore_core.monitoring._window import Window
from gadmore_core.reading.names import key_of
from gadmore_core.reading.sheets import Sheet

_LEAST_PAST = 3  # days, or files if the rows have no dates
_VOLUME_FACTOR = 3  # beyond the usual range by this much, a day's volume is worth a warning
_LEAST_ROWS = 100  # fewer differ from the past by chance
_SHARP, _BEYOND_THE_PAST = 0.4, 1.3  # a distance is sharp above this, and above any day's by this
_SAMPLE, _BINS = 50_000, 10


def column_changes(before: Sequence[str], files: Mapping[str, Sheet]) -> Iterator[str]:
    """A warning for each file whose columns are not those of the file before it."""
    for name, sheet in files.items():
        if sheet.has_header and not sheet.is_sparse:
            old, new = ({key_of(one): one for one in own} for own in (before, sheet.columns))
            if lacked := [old[key] for key in old if key not in new]:
                yield f"{name} lacks {_columns(lacked)}, which the file before it had"
            if old and (added := [new[key] for key in new if key not in old]):
                yield f"{name} adds {_columns(added)}, which the file before it lacked"
            before = list(sheet.columns)


def _columns(names: Sequence[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} {listed(names)}"


class Drift:
    """Compares a window's new rows with the rest, day by day. Without dates, a file is a day."""

    def __init__(self, window: Window, is_new_event: Array) -> None:
        self._window, self._is_new_event = window, is_new_event
        self._is_dated = dates_of(window.graph) is not None
        history = window.history
        self._days = (history.times / DAY).astype(np.int64) if self._is_dated else history.parts
        self.figures: dict[str, float] = {}  # each from 0, for no change, to 1
        self.warnings: list[str] = []
        if is_new_event.any() and not is_new_event.all():
            self.warnings += self._volumes()
            self._compare_columns()

    def _volumes(self) -> Iterator[str]:
        history, is_new = self._window.history, self._window.is_new
        counts, earlier = (
            pd.Series(own).value_counts() for own in (self._days, self._days[~is_new])
        )
        if len(earlier) < _LEAST_PAST:
            return
        low, usual, high = earlier.quantile([0.1, 0.5, 1])
        first, last = earlier.index.max(), self._days.max()
        if self._is_dated:
            first, last = (
                int(latest(own) // DAY) for own in (history.times[~is_new], history.times)
            )
        # Where a day comes in several files, it is only known to be whole once the next has begun.
        is_piecemeal = len(np.unique(history.parts[self._days == first])) > 1
        has_no_gaps = self._is_dated and len(earlier) > first - earlier.index.min()
        whole = range(first, last * (last > first)) if is_piecemeal else range(first + 1, last + 1)
        for day in sorted({*whole, *np.unique(self._days[is_new]).tolist()}):
            rows = counts.get(day, 0)
            is_low = day in whole and rows < low / _VOLUME_FACTOR and (rows or has_no_gaps)
            if is_low or rows > high * _VOLUME_FACTOR:
                name = np.datetime64(day, "D") if self._is_dated else history.names[day]
                yield f"{name} has {counted(rows, 'row')}, where {usual:,.0f} is usual"

    def _compare_columns(self) -> None:
        graph, is_new = self._window.graph, self._is_new_event
        old, new = (np.flatnonzero(own) for own in (~is_new, is_new))
        is_seen = np.zeros(graph.num_nodes + 1, bool)
        is_seen[graph.event_ends[:, old]] = is_seen[-1] = True  # The last is an unknown party.
        self.figures["unseen nodes"] = float(1 - is_seen[graph.event_ends[:, new]].mean())

        old, new = (own[:: 1 + len(own) // _SAMPLE] for own in (old, new))
        days = pd.factorize(self._days[self._window.history.rows_of(graph)[old]])[0]
        for column in graph.records.edge_columns:
            if column is graph.records.time:
                continue
            before, after = _binned(column, old, new)
            by_day = np.zeros((days.max() + 1, _BINS + 1))
            np.add.at(by_day, (days, before), 1)
            usual, full_days = by_day.sum(axis=0), by_day[by_day.sum(axis=1) >= _LEAST_ROWS]
            distance = float(_distance(np.bincount(after, minlength=_BINS + 1), usual))
            self.figures[column.name] = distance
            # A payday is unlike other days too, so the past's own worst day sets the limit.
            limit = max(_SHARP, _BEYOND_THE_PAST * _distance(full_days, usual).max(initial=0))
            if len(new) >= _LEAST_ROWS and len(by_day) >= _LEAST_PAST and distance > limit:
                self.warnings.append(
                    f"the new rows' {column.name} differs sharply from the past: {distance:.0%} "
                    "of them would have to change to match it"
                )


def _binned(column: Column, old: Array, new: Array) -> list[Array]:
    """Numbers by the old rows' tenths, and others by their commonest values. Empty is a bin too."""
    past, bins = pd.Series(column.values[old]).dropna(), []
    for values in (column.values[old], column.values[new]):
        if column.kind == "number":
            found = past.quantile(np.arange(1, _BINS) / _BINS).searchsorted(values)
        else:
            found = past.value_counts().index[: _BINS - 1].get_indexer(values) + 1
        bins.append(np.where(np.isnan(values), _BINS, found))
    return bins


def _distance(counts: Array, usual: Array) -> Array:
    """The total variation distance of each row of `counts` from `usual`."""
    shares = counts / counts.sum(axis=-1, keepdims=True)
    return np.abs(shares - usual / usual.sum()).sum(axis=-1) / 2
