"""A column of text as dates, with one order of day and month for all of its cells."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.records import DAY, Column
from data_contracts.wording import counted, quoted
from gadmore_core.reading.cells._dates import Moments, look_like_moments, moments_in
from gadmore_core.reading.cells._placeholder_dates import ZERO_DATE
from gadmore_core.reading.cells._text import matches
from gadmore_core.reading.cells._zones import in_zones
from gadmore_core.reading.sheets import Sheet

_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_MIN_TIMES_OF_DAY, _MIN_DAYS = 50, 3
_LONGEST_PAUSE = 5 * DAY  # a long weekend
_MAX_IMPOSSIBLE = 0.001  # of the cells; with more, the column may be in another calendar or order


def dates_of_text(
    sheet: Sheet, name: str, spellings: pa.Array, order: str | None, audit: Audit
) -> Column:
    """A cell for each of the column's distinct `spellings`, which is NaN if that is no date."""
    moments = moments_in(spellings)
    readings = moments.readings()
    if not moments.dates:
        return Column(name, "clock", readings["ymd"])
    order = order or _order_of(sheet, name, moments, readings, audit)
    seconds = readings[order]
    seconds[np.isnan(seconds) & matches(spellings, ZERO_DATE)] = 0
    return in_zones(Column(name, "date", seconds), moments.zones, moments.zone_positions)


def without_impossible_dates(
    title: str, spellings: pa.Array, dates: Column, counts: Array, audit: Audit
) -> pa.Array:
    """The spellings, with a rare day that no calendar has, such as 07/32/1998, made empty.

    `dates` is how each spelling was read, and `counts` how many cells have it. A date that would
    be real in another order of day and month stays, since it casts doubt on the others.
    """
    unread = np.flatnonzero(np.isnan(dates.values) & (counts > 0))
    total = counts[unread].sum()
    if not 0 < total <= _MAX_IMPOSSIBLE * counts.sum():
        return spellings
    cells = spellings.take(unread)
    readings = list(moments_in(cells).readings().values())
    if not (look_like_moments(cells).all() and np.isnan(readings).all()):
        return spellings
    audit.ignored.append(
        f"in {title}, {counted(total, 'impossible date')} such as {quoted(cells[0])}, read as "
        "empty (--exact-dates refuses them)"
    )
    return pc.if_else(np.isnan(dates.values), None, spellings)


def _order_of(
    sheet: Sheet, name: str, moments: Moments, readings: dict[str, Array], audit: Audit
) -> str:
    unread = {order: np.isnan(values).sum() for order, values in readings.items()}
    orders = [order for order in readings if unread[order] == min(unread.values())]
    if len(orders) > 1 and not re.match(r"\d\d-\d\d-\d\d$", moments.dates[0]):
        orders = [order for order in orders if order != "ymd"]
    first = readings[orders[0]]
    if all(np.array_equal(readings[order], first, equal_nan=True) for order in orders):
        return orders[0]
    if "dmy" in orders and "." in moments.dates[0]:  # nobody puts the month first with points
        return "dmy"
    unbroken = [order for order in orders if _runs_from_day_to_day(readings[order])]
    if len(unbroken) == 1:
        audit.inferred.append(
            f"in {name}, dates are {_ORDER_NAMES[unbroken[0]]}, since only then do the times run "
            "on from day to day (--date-order overrides)"
        )
        return unbroken[0]
    raise sheet.error(
        f"dates such as {quoted(moments.dates[-1])} could be "
        f"{' or '.join(_ORDER_NAMES[order] for order in orders)}; say which with "
        f"--date-order {' or '.join(orders)}",
        name,
    )


def _runs_from_day_to_day(seconds: Array) -> bool:
    """A log of 1 to 10 March, read the other way, would be active on the 3rd of each month only.

    Without times of day, that could well be true, as it is of salaries.
    """
    seconds = np.unique(seconds[seconds > DAY])
    return (
        len(np.unique(seconds % DAY)) >= _MIN_TIMES_OF_DAY
        and len(np.unique(seconds // DAY)) >= _MIN_DAYS
        and np.diff(seconds).max() < _LONGEST_PAUSE
    )
