"""Plain statistics of each node's events.

The evidence keeps only what is suspicious anywhere. Verdicts may show that something else matters
here, such as one channel or the hour of day.
"""

from collections.abc import Iterator

import numpy as np

from data_contracts.graph import Array, Graph
from data_contracts.records import DAY, Column, Records
from gadmore_core.learning._attributes import Source
from gadmore_core.learning._ranks import MISSING, ranks
from gadmore_core.numerics.compiled import compiled

_MAX_COLUMNS, _MAX_LEVELS = 40, 8
_STATISTICS = ("mean", "spread of", "lowest", "highest")


def event_sources(graph: Graph) -> Iterator[Source]:
    """For what each node sent and for what it received, of each of the events' columns."""
    records = graph.records
    if records.ends is None:
        return
    sides = {"sent": records.ends[:1], "received": records.ends[1:]}
    for name, values, is_share in _of_events(records):
        for verb, ends in (sides if records.directed else {"exchanged": records.ends}).items():
            found = _summaries(ends, values, graph.num_nodes)
            titles = ["share of"] if is_share else _STATISTICS
            for title, row in zip(titles, found, strict=False):
                yield f"{title} {name} {verb}", row.view


def _of_events(records: Records) -> Iterator[tuple[str, Array, bool]]:
    """Each column's name, its ranks, and whether it only says yes or no."""
    columns = (records.amount, records.rating, records.time, *records.other_edge_columns)
    for column in list(filter(None, columns))[:_MAX_COLUMNS]:
        if column.kind == "category":
            yield from _levels(column)
        else:
            yield column.name, ranks(column.values), column.kind == "boolean"
    if records.time and records.time.kind == "date":
        yield "time of day", ranks(records.time.values % DAY), False


def _levels(column: Column) -> Iterator[tuple[str, Array, bool]]:
    for code, level in enumerate(column.levels[:_MAX_LEVELS]):
        name = f"{column.name} = {' '.join(level.split())}"
        yield name, (column.values == code).view(np.uint8) + np.uint8(1), True


@compiled(error_model="numpy")
def _summaries(ends: Array, values: Array, num_nodes: int) -> Array:
    """`[statistics, num_nodes]`, NaN for a node without events."""
    sums = np.zeros((num_nodes + 1, 3), np.int64)  # The last row is for an unknown party.
    extremes = np.zeros((num_nodes + 1, 2), np.uint8)
    for end in range(len(ends)):
        for event in range(len(values)):
            node, value = ends[end, event], np.int64(values[event])
            if value != MISSING:
                sums[node, 0] += 1
                sums[node, 1] += value
                sums[node, 2] += value * value
                extremes[node, 0] = max(extremes[node, 0], 255 - value)
                extremes[node, 1] = max(extremes[node, 1], value)
    found = np.full((4, num_nodes), np.nan, np.float32)
    for node in range(num_nodes):
        count = sums[node, 0]
        if count:
            mean = sums[node, 1] / count
            found[0, node], found[1, node] = mean, max(sums[node, 2] / count - mean**2, 0) ** 0.5
            found[2, node], found[3, node] = 255 - extremes[node, 0], extremes[node, 1]
    return found
