"""The third bank's accounts and its calendar. Times are days since the start of the export."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.blind._draws import HOUR, Array, around, weighted

FIRST_DAY = pd.Timestamp("2024-01-01")
HORIZON = 1_800  # Customers join and leave for this many days after the first export starts.
REGIONS = np.array(["north", "south", "east", "west", "central"])
# Busy hours of the day, from midnight.
HOURLY = (2, 1, 0.5, 0.3, 0.3, 1, 2, 5, 8, 9, 10, 11, 13, 12, 10, 10, 11, 13, 12, 10, 8, 7, 5, 3)
# The analyst sees only an account's product, not its role.
ROLES = {  # role: (product, share of the accounts)
    "person": ("current", 0.645),
    "saver": ("savings", 0.11),
    "trader": ("business", 0.03),
    "company": ("business", 0.025),
    "shop": ("merchant", 0.035),
    "landlord": ("current", 0.01),
    "outsider": ("other_bank", 0.135),
    "biller": ("corporate", 0.003),
    "platform": ("merchant", 0.002),
    "lender": ("corporate", 0.001),
    "state": ("corporate", 0.001),
    "cash": ("cash_point", 0.003),
}


@dataclass(frozen=True)
class Customers:
    """All accounts, including future ones, as one export sees them. Arrays have a row each."""

    role: Array
    opened: Array
    closed: Array
    region: Array
    birth_year: Array
    income: Array  # Per month.
    start: pd.Timestamp
    num_days: int

    def of(self, *roles: str) -> Array:
        """Return the accounts that have one of the roles."""
        return np.flatnonzero(np.isin(self.role, roles))


def draw_customers(rng: Generator, num_accounts: int, num_days: int, period: int) -> Customers:
    """Draw the same accounts for every period, with times counted from that period's start."""
    counts = [max(round(part * num_accounts), 2) for _, part in ROLES.values()]
    joiners = weighted(rng, ["person", "trader", "company"], [92, 5, 3], num_accounts * 3 // 10)
    role = np.concatenate([np.repeat(list(ROLES), counts), joiners])
    size = len(role)
    opened = -np.ceil(rng.exponential(2_200, size) % 9_000)
    opened[-len(joiners) :] = rng.integers(0, HORIZON, len(joiners))
    leaves = np.isin(role, ["person", "trader"]) & (rng.random(size) < 0.25)
    closed = np.where(leaves, np.maximum(opened, 0) + rng.integers(5, HORIZON, size), np.inf)
    age = np.minimum(18 + rng.gamma(2.2, 10, size) + np.maximum(-opened, 0) / 365, 95)
    shift = period * num_days
    return Customers(
        role=role,
        opened=opened - shift,
        closed=closed - shift,
        region=weighted(rng, np.arange(len(REGIONS)), [3, 4, 2, 2, 5], size),
        birth_year=FIRST_DAY.year - age.astype(int),
        income=around(rng, np.where(age < 23, 1_100, 2_200), 0.5),
        start=FIRST_DAY + pd.Timedelta(days=shift),
        num_days=num_days,
    )


def waking(rng: Generator, days: Array) -> Array:
    """Give each day a time at which people are likely to pay."""
    hours = weighted(rng, np.arange(24), HOURLY, len(days)) + rng.random(len(days))
    return np.floor(days) + hours * HOUR


def branch_hours(rng: Generator, bank: Customers, days: Array) -> Array:
    """Give each day a time at which branches are open, moving Sundays to Mondays."""
    days = np.floor(days) + ((np.floor(days) + bank.start.day_of_week) % 7 == 6)
    return days + rng.uniform(9, 17, len(days)) * HOUR
