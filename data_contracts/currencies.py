"""Amounts in several currencies, on one scale."""

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from data_contracts.records import Records


def comparable_amounts(records: Records) -> Array:
    """Each event's amount. With several currencies, it is in units of its own one's median."""
    assert records.amount
    if records.currency is None:
        return records.amount.values
    return records.amount.values / usual_amounts(records)[records.currency.codes()]


def usual_amounts(records: Records) -> Array:
    """Each currency's median amount, by its code. The last is for rows that state none."""
    assert records.amount and records.currency
    moved = (records.amount.values > 0) & records.completed()
    medians = (
        pd.Series(records.amount.values[moved]).groupby(records.currency.codes()[moved]).median()
    )
    usual = np.ones(len(records.currency.levels) + 1)
    usual[medians.index] = medians
    return usual
