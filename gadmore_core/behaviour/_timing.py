"""Concentration in time: one burst of edges, unlike anything else in a node's history."""

from collections.abc import Iterator

import numpy as np

from data_contracts.graph import Array
from data_contracts.wording import counted
from gadmore_core.behaviour._clusters import clusters_of
from gadmore_core.behaviour._events import Events, Side, Window
from gadmore_core.behaviour._measure import Measure


def timing_measures(events: Events) -> Iterator[Measure]:
    if events.time is not None:
        for side in events.sides:
            times = events.time[side.edge]
            yield from (_burst(side, times, window) for window in events.windows)


def _burst(side: Side, times: Array, window: Window) -> Measure:
    bursts = clusters_of(side.starts, times, window.length)

    def describe(node: int, typical: float) -> tuple[str, str]:
        first, size = bursts.first[node], bursts.size[node]
        partners = len(set(side.other[first : first + size].tolist()))
        if partners == size:
            return f"{counted(size, side.partner)} within {window.name}", f"{typical:,.0f}"
        edges = f"{counted(size, 'edge')} with {counted(partners, side.partner)}"
        return f"{edges} within {window.name}", f"{typical:,.0f}"

    size = np.where(bursts.size > 0, bursts.size, np.nan)
    return Measure(
        name=f"burst {side.verb} within {window.name}",
        kind="timing",
        value=size,
        describe=describe,
        statistic=np.where(bursts.size > 0, np.log1p(bursts.surprise), np.nan),
        crowd=0.05,
    )
