"""A case's events over the time of the whole export, as the shapes of an SVG plot."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import DAY, Column
from gadmore_core.findings.cases._case import Case

WIDTH, HEIGHT = 480, 110

_MAX_BARS, _NUM_TICKS = 96, 4
_STEPS = {
    **{1: "a second", 10: "10 seconds", 60: "a minute", 600: "10 minutes", 3600: "an hour"},
    **{6 * 3600: "6 hours", DAY: "a day", 2 * DAY: "2 days", 7 * DAY: "a week"},
    **{28 * DAY: "4 weeks", 91 * DAY: "13 weeks", 364 * DAY: "52 weeks"},
}


class Bar(NamedTuple):
    """The events of one stretch of time."""

    x: float
    # For each side of the axis: the height of all the bar's events, and that of the cited ones.
    heights: list[tuple[float, float]]
    title: str
    period: tuple[float, float]  # it includes its start, and not its end


class Timeline(NamedTuple):
    """Lengths are in the plot's own units, within `WIDTH` and `HEIGHT`."""

    bars: list[Bar]
    bar_width: float
    sides: list[str]  # above the axis and, where events have a direction, below it
    ticks: list[tuple[float, str]]
    caption: str
    has_cited: bool


def timeline_of(case: Case) -> Timeline | None:
    """None if no event of the case has a time within the export's span."""
    book, column = case.book, case.book.records.time
    if column is None or book.span is None:
        return None
    borders, step = _borders(column, *book.span)
    events = book.completed(case.events)
    events = events[(column.values[events] >= borders[0]) & (column.values[events] < borders[-1])]
    if len(events) == 0:
        return None
    sides = {"": events}
    if book.has_direction:
        sends, receives = book.among(case.members, book.graph.event_ends[:, events])
        sides = {"received": events[receives], "sent": events[sends]}
    sides = {side: own for side, own in sides.items() if len(own)}

    # Amounts in several currencies cannot be added, so such events are counted.
    amount = None if book.records.currency else book.records.amount
    amount = amount if amount and book.sizes(events).any() else None
    num_bars, sums = len(borders) - 1, []  # by side: counts, sizes and cited sizes
    for own in sides.values():
        bar = borders.searchsorted(column.values[own], "right") - 1
        size = book.sizes(own) if amount else np.ones(len(own))
        weights = (None, size, size * case.cites(own))
        sums.append([np.bincount(bar, weight, num_bars) for weight in weights])
    counts, sizes, cited = np.swapaxes(sums, 0, 1)
    scale, width = HEIGHT / len(sides) / sizes.max(), WIDTH / num_bars

    def title(bar: int) -> str:
        parts = [
            f"{side} {f'{spelling.amount(size)} in ' if amount else ''}{book.wording.count(count)}"
            for side, count, size in zip(sides, counts[:, bar], sizes[:, bar], strict=True)
            if count
        ]
        return f"From {spelling.cell(column, borders[bar])}: {', '.join(map(str.strip, parts))}"

    def heights(bar: int) -> list[tuple[float, float]]:
        """A small amount still shows."""
        own = np.stack([sizes[:, bar], cited[:, bar]], axis=1)
        shown = np.stack([counts[:, bar], cited[:, bar]], axis=1) > 0
        return list(map(tuple, (np.maximum(scale * own, 1.5) * shown).tolist()))

    bars = [
        Bar(bar * width, heights(bar), title(bar), (borders[bar], borders[bar + 1]))
        for bar in np.flatnonzero(counts.any(axis=0)).tolist()
    ]
    ticks = range(0, num_bars - num_bars // (2 * _NUM_TICKS), -(-num_bars // _NUM_TICKS))
    tallest = spelling.amount(sizes.max()) if amount else book.wording.count(sizes.max())
    return Timeline(
        bars,
        width,
        list(sides),
        [(bar * width, spelling.cell(column, borders[bar]).split(" UTC")[0]) for bar in ticks],
        f"Each bar is {step}, and the tallest is {tallest}.",
        bool(cited.any()),
    )


def _borders(column: Column, start: float, end: float) -> tuple[Array, str]:
    """Round moments from before `start` to after `end`, and the step between them in words."""
    least, offset = (end - start) / _MAX_BARS, 0.0
    if column.kind == "date" and least <= max(_STEPS):
        step = float(min(own for own in _STEPS if own >= least))
        words = _STEPS[int(step)]
        offset = (column.moment(start).utcoffset() or timedelta()).total_seconds()
    else:
        power = 10 ** np.floor(np.log10(least))
        step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least)
        words = f"{spelling.number(step)} in {column.name}"
    unit = min(step, DAY) if column.kind == "date" else step
    first = (start + offset) // unit * unit - offset
    return first + step * np.arange((end - first) // step + 2), words
