"""How far the data has got. The window follows the events' own dates, and some dates are wrong."""

import time

import numpy as np
import pandas as pd

from data_contracts.graph import Array, Graph
from data_contracts.records import DAY
from gadmore_core.monitoring._history import History

_LONGEST_PAUSE = 7  # days; after a longer one, the next dates may be mistakes
_CONVINCING_DAYS = 3  # with rows on this many days, the data has really moved on
_LEAST_VOLUME = 0.1  # of a file's usual day; a day with fewer rows is not one that the file covers


def dates_of(graph: Graph) -> Array | None:
    """Each event's time in seconds, if the events have dates."""
    column = graph.records.time
    return column.values if column and column.kind == "date" else None


def row_times(history: History, graph: Graph) -> Array:
    """Each row's own date. A row that has none, or is no event, takes that of the row before.

    In a table without dates, a row's time is when it came.
    """
    if (dates := dates_of(graph)) is None:
        return np.nan_to_num(history.times, nan=time.time())
    times, is_unread = history.times.copy(), np.isnan(history.times)
    own = np.full(len(times), np.nan)
    own[history.rows_of(graph)] = dates
    by_part = pd.Series(own[is_unread]).groupby(history.parts[is_unread])
    times[is_unread] = by_part.ffill().fillna(by_part.bfill()).fillna(latest(dates))
    return times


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
    """The last of these times, unless only a day or two lie beyond a long pause."""
    times = times[~np.isnan(times)]
    days = np.sort(pd.unique(np.floor(times / DAY)))
    gaps = np.diff(days)
    pause = max(_LONGEST_PAUSE, 2 * np.median(gaps)) if len(gaps) >= _CONVINCING_DAYS else None
    stretches = np.split(days, np.flatnonzero(gaps > (pause or _LONGEST_PAUSE)) + 1)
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
