"""The history with new files added, as one graph. A file that does not fit is set aside."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array, Graph
from data_contracts.read_options import ReadOptions
from gadmore_core.monitoring._clock import dates_of, row_times, window_start, without_strays
from gadmore_core.monitoring._history import History
from gadmore_core.monitoring._repeats import (
    corrected_events,
    in_stretches,
    left_out_of_resends,
    originals,
)
from gadmore_core.reading.names import key_of
from gadmore_core.reading.sheets import Sheet


class RowCounts(NamedTuple):
    """What became of the rows of a run's files. `corrected` counts the rows that they replaced."""

    new: int = 0
    repeated: int = 0
    too_old: int = 0
    corrected: int = 0


@dataclass(frozen=True)
class Window:
    """The rows that a run scores."""

    history: History
    graph: Graph
    is_new: Array  # for each row of the history
    counts: RowCounts

    def new_events(self) -> Array:
        """For each event, whether it came with this run."""
        return self.is_new[self.history.rows_of(self.graph)]


@dataclass(frozen=True)
class WindowReader:
    """Adds files to the last `days` days of what was `kept`."""

    kept: History | None
    nodes: Sheet | None
    options: ReadOptions
    days: int

    def unchanged(self) -> Window | None:
        """The window as the last run left it, read with this run's flags and node table."""
        if self.kept is None:
            return None
        graph = self.kept.graph(self.nodes, self.options)
        return Window(self.kept, graph, np.zeros(len(self.kept), bool), RowCounts())

    def widest(self, files: Mapping[str, Sheet]) -> tuple[Window | None, dict[str, str]]:
        """The window with all the files that fit, if any do, and why each other one does not.

        Files are tried together first, since one may settle what is ambiguous in another. If
        that fails, each half is tried, which finds a bad file among many in a few readings.
        """
        taken: set[str] = set()
        window, refused = None, {}

        def add(names: Sequence[str]) -> None:
            nonlocal window
            tried = {*taken, *names}
            try:
                window = self._with({name: files[name] for name in files if name in tried})
                taken.update(names)
            except InvalidDataError as error:
                if len(names) == 1:
                    refused[names[0]] = (str(error), len(taken))
                else:
                    add(names[: len(names) // 2])
                    add(names[len(names) // 2 :])

        if files:
            add(_usual_first(files))
        # A file gets a second chance if others have been taken since it was refused.
        for name in [name for name, (_, company) in refused.items() if company < len(taken)]:
            add([name])
        return window, {name: why for name, (why, _) in refused.items() if name not in taken}

    def _with(self, files: Mapping[str, Sheet]) -> Window:
        start = window_start(self.kept.times, self.days) if self.kept else -np.inf
        rows = History.joined(self.kept and self.kept.without(self.kept.times < start), files)
        is_new, original = np.isnan(rows.times), originals(rows)

        def read(without: Array) -> tuple[History, Graph]:
            history = rows.without(without)
            return history, history.graph(self.nodes, self.options)

        history, graph = read(original >= 0)
        records = graph.records
        assert records.origin is not None
        if records.time is None and records.origin.ids is None:
            is_chance = (original >= 0) & ~in_stretches(rows, original >= 0)
            original[is_chance] = -1
            history, graph = read(original >= 0) if is_chance.any() else (history, graph)

        # Only now are the rows' times known, which tell what is too old and what is corrected.
        is_repeat, times = original >= 0, np.empty(len(rows))
        times[~is_repeat] = row_times(history, graph, self.options)
        times[is_repeat] = times[original[is_repeat]]
        is_old = is_new & ~is_repeat & (times < start)
        by_file = pd.Series(times[is_new]).groupby(rows.parts[is_new])
        times[is_new] = by_file.transform(lambda own: without_strays(own.to_numpy()))
        is_corrected = np.zeros(len(rows), bool)
        if dates_of(graph) is not None:
            is_corrected = left_out_of_resends(rows, times, original)
        events = history.rows_of(graph)[corrected_events(graph)]
        is_corrected[np.flatnonzero(~is_repeat)[events]] = True

        is_gone = is_repeat | is_old | is_corrected
        if (is_gone != is_repeat).any():
            history, graph = read(is_gone)
        counts = (is_new & ~is_gone, is_repeat, is_old, is_corrected)
        return Window(
            replace(history, times=times[~is_gone]),
            graph,
            is_new[~is_gone],
            RowCounts(*(int(own.sum()) for own in counts)),
        )


def _usual_first(files: Mapping[str, Sheet]) -> list[str]:
    """So that a stray table among a new monitor's first files does not decide its columns."""
    layouts = {name: frozenset(map(key_of, sheet.columns)) for name, sheet in files.items()}
    counts = Counter(layouts.values())
    sizes = dict.fromkeys(counts, 0)
    for name, layout in layouts.items():
        sizes[layout] += len(files[name])
    return sorted(files, key=lambda name: (-counts[layouts[name]], -sizes[layouts[name]]))
