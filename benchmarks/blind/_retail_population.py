"""The customers of the retail bank, and the clock that they live by."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from benchmarks.blind._draws import HOUR, Array, around, share, weighted
from benchmarks.blind._ledger import Ledger

START = "2024-03-01"  # A Friday.
NUM_DAYS = 122
MONTH_STARTS = np.array([0, 31, 61, 92])
PUBLIC_HOLIDAYS = [28, 31, 66, 87]
HOUR_WEIGHTS = np.interp(
    range(24), [0, 3, 5, 8, 12, 15, 18, 21, 23], [1, 0.2, 0.4, 5, 10, 8, 10, 5, 2]
)


def working_day(day: ArrayLike) -> Array:
    """Move days off weekends and public holidays, to the next working day."""
    start = np.datetime64(START)
    dates = start + np.asarray(day).astype(int)
    moved = np.busday_offset(dates, 0, "forward", holidays=start + np.array(PUBLIC_HOLIDAYS))
    return (moved - start).astype(int)


class Population:
    """Accounts by role. Roles are hidden, and only the coarser `type` reaches the export."""

    def __init__(self, rng: Generator, num_accounts: int) -> None:
        self.rng = rng
        self.type = np.full(num_accounts, "personal", dtype=object)
        self._num_assigned = 0
        self.government = self._assign(1, "government")
        self.utilities = self._assign(8, "business")
        self.marketplaces = self._assign(3, "business")
        self.exchanges = self._assign(4, "business")
        self.travel_firms = self._assign(12, "business")
        self.dealers = self._assign(12, "business")
        self.cash_points = self._assign(24, "cash_point")
        self.shops = self._assign(num_accounts // 30, "business")
        self.employers = self._assign(num_accounts // 55, "business")
        self.traders = self._assign(num_accounts // 50, "business")
        self.clubs = self._assign(num_accounts // 300, "association")
        self.external = self._assign(num_accounts // 18, "external")
        self.savings = self._assign(num_accounts // 11, "savings")
        self.people = np.arange(self._num_assigned, num_accounts)

        self.income = around(rng, 2300, 0.45, num_accounts)
        self.activity = around(rng, 1, 0.65, num_accounts)
        self.activity[share(rng, self.people, 0.04)] *= 0.05
        self.region = rng.integers(0, 8, num_accounts)
        self.age = np.clip(18 + rng.gamma(2.6, 10, num_accounts), 18, 94).astype(int)
        self.night_owl = rng.random(num_accounts) < 0.04
        self.home_cash_point = rng.choice(self.cash_points, num_accounts)
        self.couples = rng.permutation(self.people)[: len(self.people) // 5 * 2].reshape(-1, 2)
        first, second = self.couples.T
        self.region[second] = self.region[first]
        self.age[second] = np.maximum(self.age[first] + rng.integers(-5, 6, len(first)), 18)

        opened = -np.ceil(rng.gamma(1.3, 1900, num_accounts))
        opened = np.maximum(opened, -365.0 * (self.age - 16))
        closed = np.full(num_accounts, np.inf)
        joiners = share(rng, np.r_[self.people, self.traders, self.shops[20:]], 0.05)
        opened[joiners] = rng.integers(0, NUM_DAYS - 7, len(joiners))
        self.leavers = share(rng, np.setdiff1d(self.people, joiners), 0.02)
        closed[self.leavers] = rng.integers(15, NUM_DAYS, len(self.leavers))
        self.ledger = Ledger(opened, closed, NUM_DAYS)

    def _assign(self, count: int, account_type: str) -> Array:
        accounts = np.arange(self._num_assigned, self._num_assigned + count)
        self._num_assigned += count
        self.type[accounts] = account_type
        return accounts

    def awake(self, day: ArrayLike) -> Array:
        """Give each day a time that follows the rhythm of day and night."""
        days = np.floor(np.asarray(day))
        hours = weighted(self.rng, range(24), HOUR_WEIGHTS, days.shape)
        return days + (hours + self.rng.random(days.shape)) * HOUR

    def anytime(self, count: int) -> Array:
        """Draw times over the period. Fridays, Saturdays and the days after pay are busier."""
        days = np.arange(NUM_DAYS)
        weights = np.array([1.25, 1.3, 0.7, 0.9, 0.9, 0.95, 1])[days % 7]
        weights *= 1 + 0.25 * np.cos((days - 29) * 2 * np.pi / 30.5)
        weights[PUBLIC_HOLIDAYS] *= 0.6
        return self.awake(weighted(self.rng, days, weights, count))

    def later(self, time: ArrayLike, median_days: float) -> Array:
        """Draw the time of a follow-up. Most that would fall at night wait for the day."""
        start = np.asarray(time)
        when = start + around(self.rng, median_days, 0.8, start.shape)
        asleep = (when % 1 < 7 * HOUR) & (self.rng.random(start.shape) < 0.85)
        return when + asleep * self.rng.uniform(7, 12, start.shape) * HOUR

    def batch_run(self, day: ArrayLike) -> Array:
        """Time payments that the bank posts in its early run on working days."""
        days = working_day(day)
        return days + self.rng.uniform(4, 6, days.shape) * HOUR
