"""Concentration in time: one burst of edges, unlike anything else in a node's history."""

from collections.abc import Iterator

import numpy as np

from data_contracts.records import NOBODY
from data_contracts.wording import counted
from gadmore_core.evidence.behaviour._clusters import clusters_of
from gadmore_core.evidence.behaviour._events import Events, Side, Window
from gadmore_core.evidence.behaviour._measure import Measure


def timing_measures(events: Events) -> Iterator[Measure]:
    """A measure of bursts for each direction and each window. There are none without times."""
    return (_burst(side, window) for side in events.sides for window in events.windows)


def _burst(side: Side, window: Window) -> Measure:
    bursts = clusters_of(side.starts, side.time, window.length)
    firsts, sizes = bursts.first, bursts.size

    def describe(node: int, typical: float) -> tuple[str, str]:
        first, size = firsts[node], sizes[node]
        partners = len(set(side.other[first : first + size].tolist()) - {NOBODY})
        if partners == size:
            return f"{counted(size, side.partner)} within {window.name}", f"{typical:,.0f}"
        others = counted(partners, side.partner) if partners else f"no known {side.partner}"
        edges = f"{counted(size, 'edge')} with {others}"
        return f"{edges} within {window.name}", f"{typical:,.0f}"

    return Measure(
        name=f"burst {side.verb} within {window.name}",
        kind="timing",
        value=np.where(sizes > 0, sizes.astype(np.float32), np.nan),
        describe=describe,
        events=lambda node: side.edge[firsts[node] : firsts[node] + sizes[node]],
        statistic=np.where(sizes > 0, np.log1p(bursts.surprise), np.nan),
        common_share=0.05,
    )
