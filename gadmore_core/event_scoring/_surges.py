"""Many more events in one stretch of time than a node or a pair usually has in as long."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from data_contracts.graph import Array
from gadmore_core.event_scoring._export import Export
from gadmore_core.event_scoring._signals import EventSignal
from gadmore_core.evidence.behaviour import Events, Side
from gadmore_core.learning import levels
from gadmore_core.numerics.compiled import compiled

_BURST = 0.05  # the length of a burst, in episodes; a surge lasts a whole one
_LEAST_USUAL = 0.05  # events in a stretch; a node that is seen more rarely is no more surprising
_CHANCE_COUNT = 3  # So many events together are still mostly chance.
_PER_SURPRISE = 1.5  # logarithms of a ratio


def surge_signals(export: Export, histories: Events, side: Side) -> Iterator[EventSignal]:
    """The events must have times.

    A long surge in what a node receives is left out. Its innocent visitors would share the blame.
    """
    short, long = (_Stretches(export, histories, side, episodes) for episodes in (_BURST, 1.0))
    yield from short.signals(f"burst {side.direction}", by_pair=False)
    if side.direction == "sent":
        yield from long.signals("surge sent", by_pair=False)
        yield from long.signals("surge between", by_pair=True)
        yield from long.seldom_seen()


class _Stretches:
    """A side's time, cut into equal stretches."""

    def __init__(self, export: Export, histories: Events, side: Side, episodes: float) -> None:
        self._export, self._side = export, side
        self._said: dict[tuple[int, int | None, int], str | None] = {}
        self._start = histories.start
        self._duration = histories.duration(episodes * histories.settings.episode)
        self._count = histories.span / self._duration + 1

    def signals(self, name: str, *, by_pair: bool) -> Iterator[EventSignal]:
        export, side = self._export, self._side
        grid = (self._start, self._duration, self._count)
        surprise = _surges(side.starts, side.time, side.other, by_pair, *grid)
        for end, steps in export.by_end(side, levels(surprise * side.irregular)):
            yield EventSignal(name, steps, "in a burst", partial(self._sentence, end, by_pair))

    def seldom_seen(self) -> Iterator[EventSignal]:
        """A source that turns up in few of the stretches, as a forged or a throw-away one does."""
        export, side = self._export, self._side
        active = _active_stretches(side.starts, side.time, self._start, self._duration)
        rarity = np.log(self._count / np.where(active > 0, active, self._count))

        def sentence(end: int, event: int) -> str:
            return f"{export.name(export.ends(event)[end])} is hardly seen at any other time"

        summary = f"from a {export.records.end_nouns[0]} that is seldom seen"
        for end, steps in export.by_end(side, levels(rarity).repeat(side.count)):
            yield EventSignal("seldom seen", steps, summary, partial(sentence, end))

    def _sentence(self, end: int, by_pair: bool, event: int) -> str | None:
        export, side = self._export, self._side
        node, other = export.ends(event, end)
        assert export.records.time
        own, moment = side.of(node), export.records.time.values[event]
        limit = _end_of_stretch(moment, self._start, self._duration)
        first, last = own.start + side.time[own].searchsorted([limit - self._duration, limit])
        key = (node, other if by_pair else None, first)
        if key not in self._said:  # A flood has thousands of events with one sentence.
            self._said[key] = self._described(node, other, slice(first, last), by_pair)
        return self._said[key]

    def _described(self, node: int, other: int, stretch: slice, by_pair: bool) -> str | None:
        export, side, wording = self._export, self._side, self._export.wording
        events, in_all = export.positions(side, stretch), side.count[node]
        whom = wording.parties(side.other[stretch], side.partner)
        if by_pair:
            events, whom = events[side.other[stretch] == other], export.name(other)
            in_all = np.count_nonzero(side.other[side.of(node)] == other)
        elif (side.other[stretch] == other).all():  # Then the pair's sentence is the same.
            whom = export.name(other)
        if len(events) < 2:
            return None
        return (
            f"Is one of {wording.count(len(events))} that {export.name(node)} {side.verb} "
            f"{side.to} {whom}{wording.period(events[[0, -1]])}, against {in_all - len(events):,} "
            "at all other times"
        )


@compiled(error_model="numpy")
def _surges(
    starts: Array,
    time: Array,
    other: Array,
    by_pair: bool,
    start: float,
    duration: float,
    num_stretches: float,
) -> Array:
    """The logarithm of each event's count in its stretch over the usual count in the others.

    The usual count is a geometric mean, so that one flood does not excuse the next. Up to half
    of the stretches may be empty without lowering it, since nights and weekends are.
    """
    surprise = np.zeros(len(time), np.float32)  # It holds each event's count at first.
    counts, active = np.zeros(len(starts), np.int32), np.zeros(len(starts), np.int32)
    logs = np.zeros(len(starts))
    mask = -1 if by_pair else 0  # With zero, all of a node's counterparties are one.
    for node in range(len(starts) - 1):
        begin = starts[node]
        end = starts[node + 1]
        while begin < end and time[begin] < np.inf:
            limit = _end_of_stretch(time[begin], start, duration)
            stop = begin + 1
            while stop < end and time[stop] < limit:
                stop += 1
            for place in range(begin, stop):
                counts[other[place] & mask] += 1
            for place in range(begin, stop):
                surprise[place] = counts[other[place] & mask]
            for place in range(begin, stop):
                if counts[other[place] & mask]:
                    logs[other[place] & mask] += _log_of_next(surprise[place])
                    active[other[place] & mask] += 1
                    counts[other[place] & mask] = 0
            begin = stop
        last_count, last_total, value = 0.0, 0.0, 0.0
        for place in range(starts[node], end):
            own, total = np.float64(surprise[place]), logs[other[place] & mask]
            if own > 1 and (own != last_count or total != last_total):
                others = max(active[other[place] & mask] - 1, num_stretches / 2)
                usual = np.exp((total - _log_of_next(own)) / others) - 1 + _LEAST_USUAL
                value = np.log(own / usual) * (own - 1) / (own + _CHANCE_COUNT) / _PER_SURPRISE
                last_count, last_total = own, total
            surprise[place] = value if own > 1 else 0
        for place in range(starts[node], end):
            logs[other[place] & mask], active[other[place] & mask] = 0, 0
    return surprise


@compiled(error_model="numpy")
def _active_stretches(starts: Array, time: Array, start: float, duration: float) -> Array:
    """In how many stretches each node has events."""
    active = np.zeros(len(starts) - 1, np.int32)
    for node in range(len(active)):
        limit = -np.inf
        for moment in time[starts[node] : starts[node + 1]]:
            if limit <= moment < np.inf:
                active[node] += 1
                limit = _end_of_stretch(moment, start, duration)
    return active


@compiled(error_model="numpy")
def _end_of_stretch(moment: float, start: float, duration: float) -> float:
    return start + (np.floor((moment - start) / duration) + 1) * duration


@compiled()
def _log_of_next(count: float) -> float:
    return np.log(2.0) if count == 1 else np.log(count + 1.0)
