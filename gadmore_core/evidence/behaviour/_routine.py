"""Regular transfers between two nodes, such as salaries, rent and subscriptions."""

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import DAY
from gadmore_core.numerics.compiled import compiled

# In days. A period of two months keeps a series whole when one of its rows is missing.
_WEEKLY, _MONTHLY = (7.0, 14.0), (30.4, 60.9, 91.3)
# Each pair is a difference that is fully excused, and one that is no longer excused at all.
_WEEKLY_LATENESS, _MONTHLY_LATENESS = (1.0, 2.0), (3.5, 6.0)  # days
# Large weekly sums that merely resemble each other are how a sum is split, so these must be equal.
_WEEKLY_CHANGE, _MONTHLY_CHANGE = (0.001, 0.005), (0.1, 0.35)  # of the smaller amount
_PAYROLL_UNPUNCTUAL = (0.35, 0.65)  # the share of a payroll's payments that follow no period
_PAYROLL_SIZE = (3, 8)  # payees: too few for a payroll, and enough
_LOOK_BACK = 6  # Other payments between the same two may lie between the regular ones.


@compiled()
def _taper(value: float, limits: tuple[float, float]) -> float:
    return min(max((limits[1] - value) / (limits[1] - limits[0]), 0.0), 1.0)


@compiled(error_model="numpy")
def routine_of(starts: Array, other: Array, time: Array, amount: Array) -> Array:
    """For each event, from 0 to 1, how surely it is one of a regular series.

    A series repeats an amount after a period. On a payroll, the amounts may be anything.
    The events are grouped by node and in order of time, and `other` are their counterparties.
    """
    routine, punctual = np.zeros(len(other), np.float32), np.zeros(len(other), np.float32)
    latest = np.full(len(starts), -1, np.int32)  # the last entry is for an unknown party
    earlier = np.full(len(other), -1, np.int32)
    for node in range(len(starts) - 1):
        first, end, payees = starts[node], starts[node + 1], 0
        for event in range(first, end):
            before, latest[other[event]] = latest[other[event]], event
            earlier[event] = before
            payees += before < first
            nearer = 0.0  # A like payment in between shows that the period is no month.
            for step in range(_LOOK_BACK):
                if before < first or time[event] == np.inf:
                    break
                days = (time[event] - time[before]) / DAY
                weekly = _taper(
                    min(abs(days - _WEEKLY[0]), abs(days - _WEEKLY[1])), _WEEKLY_LATENESS
                )
                late = min(
                    abs(days - _MONTHLY[0]), abs(days - _MONTHLY[1]), abs(days - _MONTHLY[2])
                )
                monthly = _taper(late, _MONTHLY_LATENESS)
                low, high = min(amount[event], amount[before]), max(amount[event], amount[before])
                change = (high - low) / max(low, 1e-300)
                alike = _taper(change, _MONTHLY_CHANGE)
                sure = max(weekly * _taper(change, _WEEKLY_CHANGE), monthly * alike * (1 - nearer))
                nearer = max(nearer, alike * (days >= 1))
                for one in (event, np.int64(before)):
                    routine[one] = max(routine[one], sure)
                    punctual[one] = max(punctual[one], max(weekly, monthly) * (step == 0))
                before = earlier[before]
        if payees > _PAYROLL_SIZE[0]:
            payroll = _taper(1 - punctual[first:end].sum() / (end - first), _PAYROLL_UNPUNCTUAL)
            payroll *= 1 - _taper(payees, (float(_PAYROLL_SIZE[0]), float(_PAYROLL_SIZE[1])))
            for event in range(first, end):
                routine[event] = max(routine[event], payroll * punctual[event])
            _spread_over_paydays(time[first:end], amount[first:end], routine[first:end])
    return routine


@compiled(error_model="numpy")
def _spread_over_paydays(time: Array, amount: Array, routine: Array) -> None:
    """A new employee's first salary has no series yet, but goes out with everyone else's."""
    begin = 0
    while begin < len(time) and time[begin] < np.inf:
        stop = begin + 1
        while stop < len(time) and time[stop] // DAY == time[begin] // DAY:
            stop += 1
        regular = routine[begin:stop].sum()
        if regular > 1:
            is_payday = 1 - _taper(regular, (1.0, 3.0))
            is_payday *= _taper(1 - regular / (stop - begin), _PAYROLL_UNPUNCTUAL)
            largest = (amount[begin:stop] * routine[begin:stop]).max()
            for event in range(begin, stop):
                is_alike = _taper(amount[event] / largest, (2.0, 4.0))
                routine[event] = max(routine[event], is_payday * is_alike)
        begin = stop
