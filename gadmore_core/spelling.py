"""Values as a reader expects to see them."""

from datetime import UTC, datetime, timedelta

import numpy as np

from data_contracts.records import Column

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def number(value: float) -> str:
    size = abs(value)
    if size >= 1e15 or 0 < size < 1:
        return f"{value:.3g}"
    return f"{value:,.0f}" if size >= 1000 else f"{value:.2f}".removesuffix(".00")


def share(fraction: float) -> str:
    return f"{100 * fraction:.2g}%" if 0 < fraction < 0.01 else f"{fraction:.0%}"


def cell(column: Column, value: float) -> str:
    if np.isnan(value):
        return "empty"
    if column.kind == "category":
        return column.levels[int(value)]
    if column.kind == "boolean":
        return "yes" if value else "no"
    if column.kind in ("date", "clock"):
        moment = (_EPOCH + timedelta(seconds=float(value))).isoformat(" ", "minutes")[:16]
        return moment[11:] if column.kind == "clock" else moment.removesuffix(" 00:00")
    return number(value)


def named_cell(column: Column, value: float) -> str:
    return f"{column.name}{' = ' if column.name[-1].isdigit() else ' '}{cell(column, value)}"
