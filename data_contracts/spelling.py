"""Values as a reader expects to see them."""

import numpy as np

from data_contracts.records import Column

_MAX_DIGITS, _MAX_DECIMALS = 11, 8


def number(value: float) -> str:
    """A figure from the user's data, or a sum of such, with all of its decimals: 9,999.50."""
    # A float that ends in zeros long before its precision does was written that way.
    whole, _, decimals = np.format_float_positional(float(value), 13, fractional=False).partition(
        "."
    )
    decimals = decimals.rstrip("0")
    is_exact = (
        len(f"{whole}{decimals}".strip("-0")) <= _MAX_DIGITS and len(decimals) <= _MAX_DECIMALS
    )
    if not (is_exact and abs(value) < 1e15):
        return rounded(value)
    return f"{value:,.{max(2, len(decimals)) if decimals else 0}f}"


def rounded(value: float) -> str:
    """A computed figure, such as a mean, with two decimals or three significant digits."""
    size = abs(value)
    return f"{value:.3g}" if size >= 1e15 or 0 < size < 1 else f"{value:,.2f}".removesuffix(".00")


def amount(value: float) -> str:
    """A computed amount, such as a mean: rounded, but written as the user's amounts are."""
    return number(round(value, 2) if abs(value) >= 1 else float(f"{value:.3g}"))


def share(fraction: float) -> str:
    """A fraction as a percentage. One below 1% keeps two digits, so that it is not shown as 0%."""
    return f"{100 * fraction:.2g}%" if 0 < fraction < 0.01 else f"{fraction:.0%}"


def cell(column: Column, value: float) -> str:
    """One `value` of `column` as text, such as a date or a category's own word."""
    if np.isnan(value):
        return "empty"
    if column.kind == "category":
        return " ".join(column.levels[int(value)].split())  # a cell may span lines
    if column.kind == "boolean":
        return "yes" if value else "no"
    if column.kind in ("date", "clock"):
        moment = column.moment(value)
        day, clock = moment.date().isoformat(), f"{moment:%H:%M:%S}".removesuffix(":00")
        if column.kind == "clock":
            return clock
        return day if clock == "00:00" else f"{day} {clock} {moment.tzname() or ''}".rstrip()
    return number(value)


def named_cell(column: Column, value: float) -> str:
    """The column's name followed by the value, as in `age 31`."""
    return f"{column.name}{' = ' if column.name[-1].isdigit() else ' '}{cell(column, value)}"
