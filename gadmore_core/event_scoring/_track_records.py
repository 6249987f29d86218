"""What the labels of earlier rounds say of each event's two ends, and of the pair."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from gadmore_core.event_scoring._rounds import Rounds
from gadmore_core.learning import MISSING
from gadmore_core.numerics.compiled import compiled

_MEMORIES = np.array([1 / 128, 1 / 32, 1 / 8])  # as shares of the time that the export covers
_STEPS_PER_DOUBLING = 12
# A track record has the anomalous share of the events under each memory, and then these.
_FIGURES = (
    "anomalies",
    "run",
    "normal since",
    "age of the last",
    "age of the run",
    "odds of the last",
)
_NUM_FIGURES = len(_MEMORIES) + len(_FIGURES)


def track_records(ends: Array, is_anomalous: Array, odds: Array, rounds: Rounds) -> Iterator[Array]:
    """Tables of bytes, each `[figures, num_events]`. The events are in the order of `rounds`.

    `odds` are their zero-shot log odds. An anomaly that they do not explain says more of its ends.
    An event that has no label counts as normal, so a file of the anomalies alone is enough.
    """
    source, target = ends.astype(np.int32)
    pair = pd.factorize(source.astype(np.int64) << 32 | target + 1)[0].astype(np.int32)
    span = max(rounds.time[-1] - rounds.time[0], 1e-9)
    # Money that came in by fraud goes out again, so an end's record on its other side counts too.
    for asked, recorded in (
        (source, source),
        (target, target),
        (pair, pair),
        (source, target),
        (target, source),
    ):
        size = int(max(asked.max(), recorded.max())) + 2  # The last entry is for an unknown party.
        has_anomaly = np.zeros(size, bool)
        has_anomaly[recorded[is_anomalous]] = True
        has_anomaly[-1] = False
        if has_anomaly[asked].any():
            # Only those with an anomaly need a record, so they get numbers of their own.
            number = np.where(has_anomaly, has_anomaly.cumsum() - 1, -1).astype(np.int32)
            yield _records(number[asked], number[recorded], is_anomalous, odds, rounds.time, span)


@compiled()
def _byte(value: float) -> int:
    """On a logarithmic scale, from about a thousandth to a thousand."""
    return int(min(max(128 + _STEPS_PER_DOUBLING * np.log2(value + 1e-9), MISSING + 1), 255))


@compiled(error_model="numpy")
def _records(
    asked: Array, recorded: Array, is_anomalous: Array, odds: Array, time: Array, span: float
) -> Array:
    """An event gets the record of `asked`, and its own label later joins that of `recorded`.

    A record stays missing until its first anomaly, whatever its later labels turn out to be.
    """
    figures = np.full((_NUM_FIGURES, len(time)), MISSING, np.uint8)
    size = recorded.max() + 1
    bad, seen = np.zeros((size, len(_MEMORIES))), np.zeros((size, len(_MEMORIES)))
    anomalies, run, normal_since = np.zeros(size), np.zeros(size), np.zeros(size)
    updated, last, run_began = np.full(size, time[0]), np.zeros(size), np.zeros(size)
    last_odds, known = np.zeros(size), 0
    for event in range(len(time)):
        # No label is known of the events after the last round.
        while time[known] <= min(np.ceil(time[event]) - 1, 0):
            own, is_bad = recorded[known], is_anomalous[known]
            if own >= 0:
                for index, memory in enumerate(_MEMORIES):
                    kept = np.exp((updated[own] - time[known]) / (memory * span))
                    bad[own, index] = kept * bad[own, index] + is_bad
                    seen[own, index] = kept * seen[own, index] + 1
                updated[own] = time[known]
                if is_bad and (normal_since[own] > 0 or run[own] == 0):
                    run[own], run_began[own] = 0, time[known]
                if is_bad:
                    anomalies[own], run[own] = anomalies[own] + 1, run[own] + 1
                    last[own], last_odds[own] = time[known], np.exp(odds[known] / 2)
                normal_since[own] = 0 if is_bad else normal_since[own] + 1
            known += 1
        own = asked[event]
        if own >= 0 and anomalies[own] > 0:
            for index in range(len(_MEMORIES)):
                figures[index, event] = MISSING + 1 + int(254 * bad[own, index] / seen[own, index])
            ages = (time[event] - last[own], time[event] - run_began[own])
            for index, value in enumerate(
                (anomalies[own], run[own], normal_since[own], *ages, last_odds[own])
            ):
                figures[len(_MEMORIES) + index, event] = _byte(value)
    return figures
