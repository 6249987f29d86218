"""When each label could have been known, so that training waits for labels as scoring must.

The events after the last label have to be scored with labels that are up to some days old. So the
past is cut into rounds of that many days, and an event sees only the labels of earlier rounds.
"""

from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import Records
from gadmore_core.event_scoring._known import KnownEvents

_SHORTEST, _LONGEST = 0.01, 1 / 3  # a round, as a share of the time that the labels cover
_BULK = 0.999  # A few labels that arrive far sooner than the rest do not set the lag.
_ROUNDS_WITHOUT_TIMES = 8


class Rounds(NamedTuple):
    """Times are counted in rounds, from the last label."""

    order: Array  # the events in order of time
    time: Array  # [num_events], in that order; an event sees the labels up to `ceil(time) - 1`


def rounds_of(records: Records, known: KnownEvents, scores: Array) -> Rounds:
    """`scores` break ties in time, so that the order of the rows leaves no trace."""
    time = None if records.time is None else records.time.values.astype(np.float64)
    labelled = np.empty(0) if time is None else time[known.is_labelled & ~np.isnan(time)]
    if time is None or len(labelled) == 0 or labelled.min() == labelled.max():
        return _without_times(known, scores)
    first, bulk = np.quantile(labelled, [1 - _BULK, _BULK], method="nearest")
    covered = (bulk - first) or np.ptp(labelled)
    last = labelled[labelled <= bulk + _SHORTEST * covered].max()
    length = float(np.clip(np.nanmax(time) - last, _SHORTEST * covered, _LONGEST * covered))
    # An event without a time may be new, so it is scored as the latest and teaches no other.
    time = (np.nan_to_num(time, nan=np.nanmax(time)) - last) / length
    order = np.lexsort((known.is_anomalous, scores, time))
    return Rounds(order, time[order])


def _without_times(known: KnownEvents, scores: Array) -> Rounds:
    """The events take turns at random, so that each sees the labels of some of the others."""
    order = np.lexsort((known.is_anomalous, scores))
    order = order[np.random.default_rng(0).permutation(len(order))]
    return Rounds(order, np.linspace(-_ROUNDS_WITHOUT_TIMES, 0, len(order) + 1)[1:])
