"""Sums and extremes of amounts, and runs of large amounts that are nearly alike."""

from collections.abc import Iterator

import numpy as np

from data_contracts.graph import Array
from data_contracts.wording import counted
from gadmore_core.evidence.behaviour._clusters import Clusters, clusters_of
from gadmore_core.evidence.behaviour._events import Events, Side, Speller
from gadmore_core.evidence.behaviour._measure import Measure

_LARGE = 0.9  # the quantile from which an amount is large
_BANDS = (0.07, 0.22)  # the most by which the logarithms of alike amounts differ


def amount_measures(events: Events) -> Iterator[Measure]:
    """The measures of what each node sent and received. There are none without an amount."""
    if events.amount is None or events.records.amount is None:
        return
    name, spelled = events.records.amount.name, events.speller()
    for side in events.sides:
        routine = events.routine[side.edge]
        amounts = events.amount[side.edge] * ~routine
        if not amounts.any():
            continue
        largest, regular = side.reduce(np.maximum, amounts), side.sum(routine).astype(np.int32)
        # Many edges explain a large total and, less so, one large amount.
        yield _size(f"total {name}", side, side.sum(amounts), regular, spelled, growth=0.75)
        yield _size(f"largest {name}", side, largest, regular, spelled, growth=0.25)
        if events.records.amount_flows:
            yield from _alike(name, side, amounts, spelled, repeats_count=events.are_dated)


def _size(
    what: str, side: Side, size: Array, regular: Array, spelled: Speller, growth: float
) -> Measure:
    size = np.where(size > 0, size, np.nan)

    def describe(node: int, typical: float) -> tuple[str, str]:
        besides = f" besides {counted(regular[node], 'regular one')}" if regular[node] else ""
        return f"{what} {side.verb} {spelled(size[node], node)}{besides}", spelled(typical, node)

    return Measure(
        name=f"{what} {side.verb}",
        kind="amounts",
        value=size,
        describe=describe,
        events=side.events_of,
        statistic=np.log(size / np.maximum(side.count - regular, 1) ** growth),
        common_share=0.01,
        weight=0.7,
    )


def _alike(
    name: str, side: Side, amounts: Array, spelled: Speller, repeats_count: bool
) -> Iterator[Measure]:
    """As when a sum is split up. Unless rent and salaries are known, exact repeats count once."""
    known = amounts[amounts > 0]
    large = np.flatnonzero(amounts >= np.quantile(known, _LARGE))
    node = side.starts.searchsorted(large, "right") - 1
    large = large[np.lexsort((amounts[large], node))]
    amounts = amounts[large]
    kept = np.append(True, (np.diff(node) != 0) | (np.diff(amounts) != 0)) | repeats_count
    node, amounts, edges = node[kept], amounts[kept], side.edge[large[kept]]
    starts = np.append(0, np.bincount(node, minlength=len(side.count)).cumsum())
    ascending = np.sort(amounts)
    for width in _BANDS:
        runs = clusters_of(starts, np.log(amounts), width)
        # The larger the amounts, the more a run of them means.
        lowest, surprise = amounts[runs.first[runs.size > 1]], runs.surprise
        share = (len(amounts) - np.searchsorted(ascending, lowest)) / len(known)
        surprise[runs.size > 1] *= np.log(share) / np.log(1 - _LARGE) / 2
        title = f"alike {side.verb} within {width}"
        yield _run(title, name, side, amounts, edges, runs, surprise, spelled)


def _run(
    title: str,
    name: str,
    side: Side,
    amounts: Array,
    edges: Array,
    runs: Clusters,
    surprise: Array,
    spelled: Speller,
) -> Measure:
    """`amounts` and `edges` are those of the large events, in the order that `runs` refers to."""
    firsts, sizes = runs.first, runs.size

    def describe(node: int, _: float) -> tuple[str, None]:
        first, size = firsts[node], sizes[node]
        low, high = (spelled(amounts[index], node) for index in (first, first + size - 1))
        band = low if low == high else f"from {low} to {high}"
        return f"{size:,} of {side.count[node]:,} edges {side.verb} have {name} {band}", None

    return Measure(
        name=title,
        kind="amounts",
        value=side.where_active(sizes),
        describe=describe,
        events=lambda node: edges[firsts[node] : firsts[node] + sizes[node]],
        statistic=side.where_active(np.log1p(surprise)),
        common_share=0.05,
        min_scale=0.18,
    )
