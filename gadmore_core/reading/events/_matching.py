"""Finding rows that belong together, such as a debit and its credit."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from data_contracts.graph import Array
from gadmore_core.numerics.compiled import compiled

_TABLE_BITS = 18


def fingerprints(keys: Iterable[Array]) -> Array:
    """A 64-bit number for each row, which two rows share if they agree in all of the keys.

    Rows that differ share one with a chance of about 1 in 10^19 for each pair.
    """
    found = None
    for key in keys:
        found = np.zeros(len(key), dtype=np.uint64) if found is None else found
        _mix(found, np.ascontiguousarray(key, np.float64 if key.dtype.kind == "f" else np.int64))
    assert found is not None
    return found


def rows_with_twins(prints: Array) -> Array:
    """The positions of the rows that share their fingerprint with another."""
    ordered = np.sort(prints)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated) == 0:
        return np.empty(0, dtype=np.int64)
    # A small table of the last bits rules most rows out far faster than a search could.
    is_possible = np.zeros(2**_TABLE_BITS, dtype=bool)
    is_possible[repeated % len(is_possible)] = True
    rows = np.flatnonzero(is_possible[prints.view(np.int64) & (len(is_possible) - 1)])
    return rows[pd.Series(prints[rows]).isin(repeated)]


def pairs_within(keys: Iterable[Array], is_second: Array, times: Array, reach: float) -> Array:
    """Pair first and second rows that agree in the keys and lie at most `reach` apart in time.

    Returns their positions, `[2, num_pairs]`. No row is in two pairs.
    """
    return _pairs(keys, is_second, times, reach, in_order=False)


def pairs_in_order(keys: Iterable[Array], is_second: Array, times: Array) -> Array:
    """Pair each second row with the latest unpaired first row before it that has its keys."""
    return _pairs(keys, is_second, times, np.inf, in_order=True)


def _pairs(
    keys: Iterable[Array], is_second: Array, times: Array, reach: float, in_order: bool
) -> Array:
    prints = fingerprints(keys)
    rows = rows_with_twins(prints)
    rows = rows[np.lexsort((is_second[rows], times[rows], prints[rows]))]
    partner = _partners(prints[rows], is_second[rows], times[rows].astype(float), reach, in_order)
    seconds = np.flatnonzero((partner >= 0) & is_second[rows])
    return rows[np.stack([partner[seconds], seconds])]


@compiled()
def _mix(prints: Array, key: Array) -> None:
    for row in range(len(prints)):
        value = np.float64(key[row]) + 0.0  # adding zero turns -0.0 into 0.0
        bits = np.uint64(1) if np.isnan(value) else np.float64(value).view(np.uint64)
        mixed = prints[row] + bits + np.uint64(0x9E3779B97F4A7C15)
        # These are the constants of the SplitMix64 generator.
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        prints[row] = mixed ^ (mixed >> np.uint64(31))


@compiled()
def _partners(prints: Array, is_second: Array, times: Array, reach: float, in_order: bool) -> Array:
    """For each row, in order of fingerprint and time, the row that it is paired with, or -1."""
    partner = np.full(len(prints), -1)
    waiting = np.empty(len(prints), np.int64)  # the unpaired rows, which are all of one sort
    oldest = end = 0
    for row in range(len(prints)):
        while oldest < end and (
            prints[waiting[oldest]] != prints[row] or times[row] - times[waiting[oldest]] > reach
        ):
            oldest += 1
        if oldest < end and is_second[waiting[oldest]] != is_second[row]:
            other = waiting[end - 1] if in_order else waiting[oldest]
            partner[row], partner[other] = other, row
            end, oldest = end - in_order, oldest + (not in_order)
        elif not (in_order and is_second[row]):
            waiting[end] = row
            end += 1
    return partner
