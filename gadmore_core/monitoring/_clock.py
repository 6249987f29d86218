"""How far the data has got. The window follows the events' own dates, and some dates are wrong."""

import time
from contextlib import suppress

import numpy as np
import pandas as pd

from data_contracts.audit import Audit
from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array, Graph
from data_contracts.read_options import ReadOptions
from data_contracts.records import DAY
from gadmore_core.monitoring._history import History
from gadmore_core.reading.cells import CellReader

_LONGEST_PAUSE = 7  # days; after a longer one, the next dates may be mistakes
_CONVINCING_DAYS = 3  # with rows on this many days, the data has really moved on
_LEAST_VOLUME = 0.1  # of a file's usual day; a day with fewer rows is not one that the file covers


def dates_of(graph: Graph) -> Array | None:
    """Each event's time in seconds, if the events have dates."""
    column = graph.records.time
    return column.values if column and column.kind == "date" else None


def row_times(history: History, graph: Graph, options: ReadOptions) -> Array:
    """Each row's own date, or else the latest one. Without any dates, it is when the row came."""
    if (dates := dates_of(graph)) is None:
        return np.nan_to_num(history.times, nan=time.time())
    times = np.full(len(history), np.nan)
    times[history.rows_of(graph)] = dates
    times = np.where(np.isnan(history.times), times, history.times)
    assert graph.records.time is not None
    name = graph.records.time.name.removeprefix("column " * (not history.sheet.has_header))
    if np.isnan(times).any() and name in history.sheet.columns:
        # A reversal, or the other side of a payment, is no event but has a date all the same.
        with suppress(InvalidDataError):  # A row of totals may have a word there.
            cells = CellReader(history.sheet, options, Audit()).column(name, as_date=True)
            if cells and cells.kind == "date":
                times = np.where(np.isnan(times), cells.values, times)
    return np.nan_to_num(times, nan=latest(dates))


def without_strays(times: Array) -> Array:
    """One file's times, with those far ahead of the rest brought back to its last day.

    So such a row neither moves the window nor stays in it for ever.
    """
    days, of_row, counts = np.unique(times // DAY, return_inverse=True, return_counts=True)
    is_covered = counts >= _LEAST_VOLUME * np.median(counts[of_row])
    last_day = latest(times[is_covered[of_row]]) // DAY
    # An export often runs a little past midnight.
    return np.minimum(times, times[days[of_row] <= last_day + 1].max())


def latest(times: Array) -> float:
    """The last of these times, unless only a day or two lie beyond a long pause.

    Those days count too if they hold most of the times.
    """
    times = times[~np.isnan(times)]
    days = np.sort(pd.unique(np.floor(times / DAY)))
    gaps = np.diff(days)
    usual = np.median(gaps) if len(gaps) >= _CONVINCING_DAYS else 1  # Some data is monthly.
    stretches = np.split(days, np.flatnonzero(gaps > max(_LONGEST_PAUSE, 2 * usual)) + 1)
    while len(last := stretches.pop()) < _CONVINCING_DAYS and stretches:
        if np.mean(times >= last[0] * DAY) > 0.5:
            break
    return float(times[times < (last[-1] + 1) * DAY].max())


def window_start(times: Array, days: int) -> float:
    """The midnight at which the last so many days begin."""
    return (latest(times) // DAY + 1 - days) * DAY


def days_added(times: Array, is_new: Array) -> int:
    """How many days the new rows move the data on, and at least one. Late rows add none."""
    ahead = times[is_new & (times > (-np.inf if is_new.all() else latest(times[~is_new])))]
    if len(ahead) == 0:
        return 1
    # A file that runs from noon to noon has two dates, and one with a pause has a long span.
    return max(1, min(len(pd.unique(np.floor(ahead / DAY))), round(np.ptp(ahead) / DAY)))
