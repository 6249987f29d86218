"""Regular transfers between two nodes, such as salaries, rent and subscriptions."""

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import DAY
from gadmore_core.numerics.compiled import compiled

_PERIODS = np.array([7, 14, 30.4, 91.3]) * DAY
_LATENESS = 0.11  # of a period; enough for February, and for a payday before a weekend
_VARIATION = 1.25


@compiled()
def routine_edges(starts: Array, edges: Array, other: Array, time: Array, amount: Array) -> Array:
    """Which edges repeat an amount after a period, or roughly do so twice in a row.

    `edges` are grouped by their source and in order of time, and `other` are their targets.
    """
    routine = np.zeros(len(amount), dtype=np.bool_)
    latest = np.full(len(starts), -1)  # the last entry is for an unknown party
    earlier, period = np.full(len(edges), -1, np.int32), np.zeros(len(edges), np.int8)
    for node in range(len(starts) - 1):
        for event in range(starts[node], starts[node + 1]):
            before, latest[other[event]] = latest[other[event]], event
            if before < starts[node]:
                continue
            first, second = edges[before], edges[event]
            if max(amount[first], amount[second]) > _VARIATION * min(amount[first], amount[second]):
                continue
            for index in range(len(_PERIODS)):
                if abs((time[second] - time[first]) / _PERIODS[index] - 1) <= _LATENESS:
                    earlier[event], period[event] = before, index + 1
                    if period[before] == period[event]:
                        routine[first] = routine[second] = routine[edges[earlier[before]]] = True
                    elif amount[first] == amount[second]:
                        routine[first] = routine[second] = True
    return routine
