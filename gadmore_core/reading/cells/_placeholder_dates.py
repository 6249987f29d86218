"""Dates such as 1970-01-01 and 9999-12-31, which systems write where they have no date."""

from dataclasses import replace

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import DAY, Column
from gadmore_core.reading.cells._dates import seconds_of_numbers

# These are no dates at all. They are read as 1970-01-01, and then share its fate.
ZERO_DATE = r"^(0+|00:00(:00)?|(0000-00-00|1900-01-00|0?[01][./]0?[01][./](0000|1900))\b.*)$"
_LARGEST_NUMBERS = (99991231, 99991231235959, 2958465, 2**31 - 1, 2**32 - 1)
_YEAR_9999 = 253402214400  # its last day, as a Unix time

_USUAL_DAYS = ("1899-12-30", "1900-01-01", "1904-01-01", "1970-01-01", "2099-12-31")
_USUAL = np.array(_USUAL_DAYS, dtype="datetime64[s]").astype(float)
_EARLIEST, _LATEST = np.array(["1800", "2200"], dtype="datetime64[s]").astype(float)
_YEAR = 365 * DAY


def dates_of_numbers(values: Array) -> Array | None:
    """Like `seconds_of_numbers`, but a 0 among Unix times does not hide what the others are."""
    if (seconds := seconds_of_numbers(values)) is not None and np.nanmax(values) < 2**31 - 1:
        return seconds
    is_far = [
        (values >= _YEAR_9999 * per) & (values < (_YEAR_9999 + DAY) * per) for per in (1, 1e3)
    ]
    missing = (values <= 0) | np.isin(values, _LARGEST_NUMBERS) | is_far[0] | is_far[1]
    rest = seconds_of_numbers(np.where(missing, np.nan, values)) if missing.any() else None
    if rest is None or np.nanmin(rest) < _YEAR:
        return seconds
    return np.where(missing, 0.0, rest)


def without_placeholder_dates(dates: Column) -> tuple[Column, Array]:
    """The column with such cells emptied, and the values that they had.

    Among birthdays, 1970-01-01 may be real. So a usual placeholder counts as one only if no other
    date lies within a year of it.
    """
    seconds = dates.values
    if np.nanmin(seconds) > _YEAR and np.nanmax(seconds) < _USUAL[-1] - _YEAR:
        return dates, seconds[:0]
    missing = (seconds < _EARLIEST) | (seconds > _LATEST)
    for usual in _USUAL:
        is_close = np.abs(seconds - usual) <= DAY  # a time zone may have shifted it
        if not (np.abs(seconds[~is_close] - usual) < _YEAR).any():
            missing |= is_close
    # Times that count from zero all lie on 1970-01-01, and old records may all predate 1800.
    if (missing | np.isnan(seconds)).all() and len(np.unique(seconds[missing])) > 2:
        return dates, seconds[:0]
    return replace(dates, values=np.where(missing, np.nan, seconds)), seconds[missing]
