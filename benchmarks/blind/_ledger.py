"""Collects a bank's payments while its habits and frauds are generated."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from benchmarks.blind._draws import Array


class Ledger:
    """Payments between accounts numbered from zero, over `num_days` days."""

    def __init__(self, opened: Array, closed: Array, num_days: int) -> None:
        self.opened = opened
        self.closed = closed
        self.num_days = num_days
        self._batches: list[list[Array]] = []

    def pay(
        self, payer: ArrayLike, payee: ArrayLike, amount: ArrayLike, time: ArrayLike, how: ArrayLike
    ) -> Array:
        """Record payments, broadcasting the arguments, and return a mask of those that were kept.

        A payment is dropped if it falls outside the period or the life of either account.
        """
        columns = np.broadcast_arrays(*map(np.atleast_1d, (payer, payee, amount, time, how)))
        source, target, value, when, _ = columns
        first = np.maximum(np.maximum(self.opened[source], self.opened[target]), 0)
        last = np.minimum(np.minimum(self.closed[source], self.closed[target]), self.num_days)
        kept = (source != target) & (value >= 0.01) & (when >= first) & (when < last)
        self._batches.append([column[kept] for column in columns])
        return kept

    def open_throughout(self, accounts: Array) -> Array:
        """Keep the accounts that are open for the whole period."""
        return accounts[(self.opened[accounts] <= 0) & (self.closed[accounts] >= self.num_days)]

    def table(self) -> pd.DataFrame:
        """Return `payer`, `payee`, `amount`, `time` and `how`, in time order."""
        columns = map(np.concatenate, zip(*self._batches, strict=True))
        names = ["payer", "payee", "amount", "time", "how"]
        rows = pd.DataFrame(dict(zip(names, columns, strict=True))).round({"amount": 2})
        return rows.sort_values("time", kind="stable", ignore_index=True)
