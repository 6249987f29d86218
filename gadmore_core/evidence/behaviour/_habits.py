"""How far each event departs from its node's own habits, and the episodes that such events form.

Every array of events is grouped by node, and in order of time within each.
"""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from gadmore_core.numerics.compiled import compiled

_PRIOR_EVENTS = 5  # A node with fewer has no habits yet, and is taken to be like the rest.
_MAX_SURPRISE = 3.0  # of one unfamiliar counterparty, hour or category
_MAX_DEVIATIONS = 4.5  # of one amount
_PULL = 0.7  # the most by which one logarithm of an amount pulls at a node's centre
_PRIOR_SPREAD, _MAX_SPREAD = 0.6, 1.3  # of those logarithms above the centre
_HALF_NORMAL_MEAN = 0.8


class Episodes(NamedTuple):
    """Each node's most surprising run of events."""

    strength: Array
    first: Array
    end: Array


@compiled(error_model="numpy")
def unfamiliarity(starts: Array, time: Array, code: Array, share: Array, session: float) -> Array:
    """How much rarer each event's `code` is in its node's history than the node's codes mostly are.

    Events within a `session` of each other do not vouch for each other. `share` is how common each
    code is among all events.
    """
    surprise, seen = np.zeros(len(code), np.float32), np.zeros(len(share), np.int32)
    for node in range(len(starts) - 1):
        first, end = starts[node], starts[node + 1]
        if end - first < 2:
            continue
        for event in range(first, end):
            seen[code[event]] += 1
        begin, total = first, 0.0
        while begin < end:
            stop = begin + 1
            while stop < end and (time[stop] - time[begin] < session or time[begin] == np.inf):
                stop += 1
            for event in range(begin, stop):
                seen[code[event]] -= 1
            others = end - first - (stop - begin) + _PRIOR_EVENTS
            for event in range(begin, stop):
                familiar = seen[code[event]] + _PRIOR_EVENTS * share[code[event]]
                surprise[event] = np.log(np.float32(others / familiar))
                total += surprise[event]
            for event in range(begin, stop):
                seen[code[event]] += 1
            begin = stop
        mean = total / (end - first)
        for event in range(first, end):
            seen[code[event]] = 0
            surprise[event] = min(max(surprise[event] - mean, -_MAX_SURPRISE), _MAX_SURPRISE)
    return surprise


@compiled(error_model="numpy")
def excess(starts: Array, logs: Array, weight: Array) -> Array:
    """How surprisingly large each logarithm of an amount is for its node.

    The centre and the spread resist outliers, so that large amounts do not excuse themselves.
    """
    surprise = np.zeros(len(logs), np.float32)
    for node in range(len(starts) - 1):
        own = range(starts[node], starts[node + 1])
        count = centre = 0.0
        for event in own:
            count, centre = count + weight[event], centre + weight[event] * logs[event]
        if count <= 1:
            continue
        centre /= count
        for _ in range(3):
            pull = 0.0
            for event in own:
                pull += weight[event] * min(max(logs[event] - centre, -_PULL), _PULL)
            centre += 1.5 * pull / count
        above = _PRIOR_SPREAD * _PRIOR_EVENTS
        for event in own:
            above += (
                2
                * weight[event]
                * min(max(logs[event] - centre, 0), _MAX_SPREAD)
                / _HALF_NORMAL_MEAN
            )
        spread = above / (count + _PRIOR_EVENTS)
        trust = (count - 1) / (count - 1 + _PRIOR_EVENTS / 2)
        for event in own:
            z = min(max(logs[event] - centre, 0) / spread, _MAX_DEVIATIONS)
            surprise[event] = trust * weight[event] * z**2 / 2
    return surprise


def fading(time: Array, memory: float) -> Array:
    """For each event, how much of an episode is left since the event before it."""
    with np.errstate(invalid="ignore"):  # Two undated events are an unknown time apart.
        gaps = np.diff(time, prepend=np.inf).astype(np.float32)
    return np.exp(np.fmax(np.abs(gaps) / np.float32(-memory), -50))


def episodes_of(starts: Array, time: Array, kept: Array, surprise: Array, toll: float) -> Episodes:
    """Surprises add up as they fade by `kept`, and each event costs a `toll`.

    So ordinary events wear an episode down, and a busy node does not gather one by chance.
    """
    return Episodes(*_episodes(starts, time, kept, surprise, toll))


@compiled()
def _episodes(
    starts: Array, time: Array, kept: Array, surprise: Array, toll: float
) -> tuple[Array, Array, Array]:
    strength = np.zeros(len(starts) - 1, np.float32)
    firsts, ends = np.zeros(len(strength), np.int32), np.zeros(len(strength), np.int32)
    for node in range(len(strength)):
        running, first, event, end = 0.0, starts[node], starts[node], starts[node + 1]
        while event < end:
            running *= kept[event]
            if running < toll / 2:
                first = event
            # Events at one moment have no order, so only those that add to an episode are taken.
            gain, most, moment = 0.0, -np.inf, time[event]
            while event < end and time[event] == moment:
                gain += max(surprise[event] - toll, 0)
                most, event = max(most, surprise[event] - toll), event + 1
            running = max(running + (gain if most > 0 else most), 0)
            if running > strength[node]:
                strength[node], firsts[node], ends[node] = running, first, event
    return strength, firsts, ends
