"""When a node was active: only briefly, only lately, or again after a long silence."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import DAY, Column
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.evidence.measures import Measure
from gadmore_core.numerics.compiled import compiled

_BRIEF = 0.005  # of all events; a shorter life is no more suspicious than this
_UNSEEN = 0.5  # of all events; how long a life is taken to go on beyond the export
_FEW_EVENTS = 3  # Having 20 events where most have 50 is no sign of anything.
_PRIOR_MOMENTS = 1  # One event says nothing of a life, and two say little.
_MAX_BUSY = 20  # moments; a node that has woken up is not more so after this many
# A date is the opening if it precedes the first event of this share of the nodes.
_OPENED_BEFORE = 0.95
_NEW_ACCOUNT = 7 * DAY


def life_cycle_measures(events: Events, node_columns: Sequence[Column]) -> Iterator[Measure]:
    """Time is counted in shares of all events, so a graph that grows has no more newcomers."""
    sides, wording = events.sides, events.wording
    count = np.sum([side.count for side in sides], axis=0)

    def rows(node: int) -> Array:
        return np.concatenate([side.events_of(node) for side in sides])

    if events.records.directed:  # A throw-away account is used for one thing and little else.
        unused = 2 * np.where(count > 0, _FEW_EVENTS / (count + _FEW_EVENTS), np.nan)
        yield _measure(
            "hardly used",
            count,
            unused,
            rows,
            lambda node: f"has only {wording.count(len(rows(node)))}",
        )
    if not events.span:
        return
    times, (moments, since_waking) = _lives(
        sides[0].starts, sides[0].time, sides[-1].starts, sides[-1].time
    )
    first, slept, woke, last = events.elapsed(times)
    trust = np.where(moments > 0, (moments - 1) / (moments + _PRIOR_MOMENTS), np.nan)

    def rows_since_waking(node: int) -> Array:
        own = (side.events_of(node)[side.time[side.of(node)] >= times[2, node]] for side in sides)
        return np.concatenate(list(own))

    def in_all(node: int) -> str:
        own = rows(node)
        return f"{wording.count(len(own))}{wording.period(own)}"

    def after_silence(node: int) -> str:
        own = rows_since_waking(node)
        silence = spelling.share(min(1, (times[2, node] - times[1, node]) / events.span))
        since = f"{wording.count(len(own))}{wording.period(own)}"
        return f"was silent for {silence} of the time, then had {since}"

    # Moments that fall at random cover this share of the time.
    expected = (moments - 1) / (moments + 1)
    # A life that the start or the end of the export cuts off may be a long one.
    unseen = _UNSEEN * events.cut_off
    brevity = np.log((np.maximum(expected, 0) + _BRIEF) / (last - first + unseen + _BRIEF))
    brevity = trust * np.maximum(brevity, 0)
    yield _measure(
        "short-lived",
        last - first,
        brevity,
        rows,
        lambda node: f"was active only briefly, with {in_all(node)}",
    )
    lateness = trust * np.log((1 - 1 / (moments + 2)) / (1 - first + _BRIEF))
    yield _measure(
        "newcomer", first, lateness, rows, lambda node: f"appeared only late, with {in_all(node)}"
    )
    rate_before = (moments - since_waking + 1) / (woke + _BRIEF)
    speed_up = np.log(np.maximum(since_waking / (last - woke + 4 * _BRIEF) / rate_before, 1))
    waking = (woke - slept) * np.minimum(np.maximum(since_waking - 1, 0), _MAX_BUSY) * speed_up
    waking = np.where(moments > 0, np.log1p(waking), np.nan)
    yield _measure("woke up", woke - slept, waking, rows_since_waking, after_silence)
    if events.are_dated and (opened := _opening_dates(node_columns, times[0])):
        age = np.maximum(np.nanmax(times[3]) - opened.values, 0)
        yield _measure(
            "recently opened",
            age / DAY,
            -np.log(age + _NEW_ACCOUNT),
            lambda node: rows(node)[:0],
            lambda node: f"is new, with {spelling.named_cell(opened, opened.values[node])}",
        )


def _measure(
    name: str,
    value: Array,
    statistic: Array,
    rows: Callable[[int], Array],
    phrase: Callable[[int], str],
) -> Measure:
    return Measure(
        name=name,
        value=value.astype(np.float32),
        describe=lambda node, _: (phrase(node), None),
        events=rows,
        statistic=statistic,
    )


def _opening_dates(columns: Sequence[Column], first_event: Array) -> Column | None:
    """Of the dates that come before a node's first event, the latest: not a birthday, then."""
    openings = []
    for column in columns:
        if column.kind == "date":
            known = ~np.isnan(column.values + first_event)
            is_before = column.values[known] <= first_event[known] + DAY
            if known.any() and is_before.mean() >= _OPENED_BEFORE:
                openings.append(column)
    return max(openings, key=lambda column: np.nanmedian(column.values), default=None)


@compiled()
def _lives(
    starts: Array, time: Array, other_starts: Array, other_time: Array
) -> tuple[Array, Array]:
    """Go through both sides of each node's history in order of time.

    Returns its first time, the two ends of its longest silence and its last time, and then how
    many distinct times it has in all and since that silence.
    """
    times = np.full((4, len(starts) - 1), np.nan)
    counts = np.zeros((2, len(starts) - 1), np.int32)
    for node in range(len(starts) - 1):
        one, other = starts[node], other_starts[node]
        first = slept = woke = last = np.nan
        moments = before = 0
        while True:
            own = time[one] if one < starts[node + 1] else np.inf
            theirs = other_time[other] if other < other_starts[node + 1] else np.inf
            now = min(own, theirs)
            if now == np.inf:
                break
            one, other = one + (own == now), other + (theirs == now)
            if moments == 0:
                first = slept = woke = now
            elif now - last > woke - slept:
                slept, woke, before = last, now, moments
            moments, last = moments + (now != last), now
        times[0, node], times[1, node], times[2, node], times[3, node] = first, slept, woke, last
        counts[0, node], counts[1, node] = moments, moments - before
    return times, counts
