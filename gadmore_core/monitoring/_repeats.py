"""Rows that an earlier file already had, and rows that a later file corrects.

Equal rows within one file are left to the reader, which knows when they are real repeats.
"""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from data_contracts.graph import Array, Graph
from gadmore_core.monitoring._history import History
from gadmore_core.reading import names
from gadmore_core.reading.parties import are_distinct, numbered

_LEAST_STRETCH = 20  # rows in a row, which cannot all recur by chance
# A file replaces the rows of its period in an earlier file, if it repeats this share of them.
_SAME_FILE, _OTHER_FILE = 0.5, 0.9


def version_name(file: str, version: int) -> str:
    """What the history calls a file whose name has been used before."""
    return file if version == 1 else f"{file}#{version}"


def originals(history: History) -> Array:
    """For each row, the row of an earlier file that it repeats, or else -1.

    A row that stands twice in one file and three times in a later one has happened three times.
    """
    rows, parts, keys = np.arange(len(history)), history.parts, {}
    is_old = ~np.isnan(history.times)
    for name, cells in history.sheet.columns.items():
        # A column that only some files have cannot tell whether two of their rows are the same.
        if (
            name in history.sheet.lacking
            or names.is_row_number(name)
            or pa.types.is_nested(cells.type)
        ):
            continue
        # A column such as the time rules out nearly all rows, so that the next have little to do.
        keys[name] = numbered(cells if len(rows) == len(history) else cells.take(rows))[1] + 1
        counts = np.bincount(keys[name])
        may_repeat = (counts > 1) & (np.bincount(keys[name], ~is_old[rows]) > 0)
        kept = may_repeat[keys[name]]
        rows, keys = rows[kept], {one: key[kept] for one, key in keys.items()}
    found = np.full(len(history), -1)
    if keys and len(rows):
        table = pd.DataFrame({"row": rows, "part": np.where(is_old[rows], -1, parts[rows])})
        table["cells"] = pd.util.hash_pandas_object(pd.DataFrame(keys), index=False)
        table["turn"] = table.groupby(["cells", "part"]).cumcount()
        first = table.groupby(["cells", "turn"])["row"].transform("first").to_numpy()
        found[rows] = np.where(first < rows, first, -1)
    return found


def in_stretches(history: History, is_repeat: Array) -> Array:
    """The repeats that fill a file or a long stretch of one.

    Without times or ids, only these show an overlap. The others are events that happened again.
    """
    parts = history.parts
    stretch = np.append(0, np.cumsum(np.diff(is_repeat) | (np.diff(parts) > 0)))
    enough = np.minimum(_LEAST_STRETCH, np.bincount(parts)[parts])
    return is_repeat & (np.bincount(stretch)[stretch] >= enough)


def left_out_of_resends(history: History, times: Array, original: Array) -> Array:
    """The rows that a later version of their file no longer has, though it covers their time."""
    parts, files = history.parts, [re.sub(r"#\d+(?=/|$)", "", name) for name in history.names]
    is_withdrawn = np.zeros(len(history), bool)
    for later in np.unique(parts[original >= 0]):
        own = slice(*parts.searchsorted([later, later + 1]))
        repeated = original[own][original[own] >= 0]
        start, end = times[own].min(), times[own].max()
        for earlier in np.unique(parts[repeated]):
            rows = np.arange(*parts.searchsorted([earlier, earlier + 1]))
            rows = rows[original[rows] < 0]
            is_lacking, is_same = ~np.isin(rows, repeated), files[earlier] == files[later]
            is_covered = (times[rows] >= start) & (times[rows] <= end) | ~is_lacking
            if is_lacking[is_covered].mean() < 1 - (_SAME_FILE if is_same else _OTHER_FILE):
                is_withdrawn[rows[is_lacking & is_covered]] = True
            if is_same and not is_lacking[:-1].any():
                is_withdrawn[rows[is_lacking]] = True  # The file had been cut off in its last row.
    return is_withdrawn


def corrected_events(graph: Graph) -> Array:
    """The events for which a later file has another with the same id and time, and a party."""
    origin, time = graph.records.origin, graph.records.time
    assert origin is not None and origin.parts is not None
    if origin.ids is None or time is None or are_distinct(origin.ids):
        return np.empty(0, np.int64)
    source, target = graph.event_ends
    table = pd.DataFrame({"id": numbered(origin.ids)[1], "time": time.values})
    table = table.assign(part=origin.parts.indices.to_numpy(), source=source, target=target)
    table = table[(table["id"] >= 0) & table.duplicated(["id", "time"], keep=False)]
    # An id that stands twice in one file is that of a batch, and names no single event.
    sizes = table.groupby(["id", "time", "part"])["id"].transform("size")
    table = table[sizes.groupby([table["id"], table["time"]]).transform("max") == 1]
    later = table.groupby(["id", "time"])[["source", "target"]].shift(-1)
    return table.index[(later == table[["source", "target"]]).any(axis=1)].to_numpy()
