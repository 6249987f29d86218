"""The type of each column, decided from all of its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.read_options import ReadOptions
from data_contracts.readers import names
from data_contracts.readers.cells._categories import category_column, truth_values
from data_contracts.readers.cells._dates import (
    iso_seconds,
    look_like_moments,
    moments_in,
    seconds_of_numbers,
    timestamp_seconds,
)
from data_contracts.readers.cells._numbers import Numerals, likelier_mark, numerals_in
from data_contracts.readers.cells._text import (
    distinct,
    floats,
    is_filled,
    matches,
    plain_floats,
    spread,
    without_placeholders,
)
from data_contracts.readers.sheets import Sheet, as_text
from data_contracts.records import Column
from data_contracts.threads import in_threads
from data_contracts.wording import listed, quoted

_SAMPLE = 2000
_COLUMNS_AT_ONCE = 8
# With this share of numbers or dates, a column's other cells are mistakes and not categories.
_MOSTLY = 0.8
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


class CellReader:
    """Types the columns of one sheet, which share their decimal mark."""

    def __init__(self, sheet: Sheet, options: ReadOptions, audit: Audit) -> None:
        self._sheet, self._options, self._audit = sheet, options, audit
        self._parsed: dict[str, Array | None] = {}

    def reading_ahead(self, in_order: Sequence[str]) -> Iterator[str]:
        """The same names. Before a few are given out, their plain numbers are parsed together."""
        for start in range(0, len(in_order), _COLUMNS_AT_ONCE):
            some = in_order[start : start + _COLUMNS_AT_ONCE]
            parsed = in_threads(plain_floats, map(self._sheet.columns.get, some), len(self._sheet))
            self._parsed = dict(zip(some, parsed, strict=True))
            yield from some

    def column(self, name: str, *, as_date: bool = False) -> Column | None:
        """None if it holds nothing usable. `as_date` lets plain numbers be dates."""
        column = self._typed(name, self._sheet.columns[name])
        if column is None or np.isnan(column.values).all():
            return None
        if column.kind == "number":
            if np.isinf(column.values).any():
                row = np.isinf(column.values).argmax()
                raise self._sheet.error(
                    "an infinite value; leave the cell empty instead", name, row
                )
            if as_date or names.ends_in(name, names.DATE):
                seconds = seconds_of_numbers(column.values)
                if seconds is not None:
                    return replace(column, kind="date", values=seconds)
        return column

    def category(self, name: str) -> Column:
        spellings, positions = distinct(as_text(self._sheet.columns[name]))
        column = category_column(name, spellings, positions)
        if len(column.levels) < len(spellings) <= _SAMPLE:
            variants = sorted(set(spellings.to_pylist()) - set(column.levels))
            self._audit.merged.append(
                f"in {name}, the spellings {listed(map(quoted, variants), 3)}"
            )
        return column

    def _typed(self, name: str, cells: pa.ChunkedArray) -> Column | None:
        kind = cells.type
        if pa.types.is_boolean(kind):
            return Column(name, "boolean", floats(cells))
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            return Column(name, "date", timestamp_seconds(cells))
        if pa.types.is_duration(kind):
            return Column(name, "number", cells.to_numpy() / np.timedelta64(1, "s"))
        if pa.types.is_floating(kind):
            return Column(name, "number", cells.to_numpy())
        if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
            return Column(name, "number", floats(cells))
        if kind == pa.string() or pa.types.is_time(kind):
            return self._typed_text(name, cells.cast(pa.string()))
        return None

    def _typed_text(self, name: str, cells: pa.ChunkedArray) -> Column | None:
        if (plain := self._plain_numbers(name, cells)) is not None:
            return Column(name, "number", plain)
        if (seconds := iso_seconds(cells)) is not None:
            return Column(name, "date", seconds)
        spellings, positions = distinct(cells)
        values = without_placeholders(spellings)
        if values.null_count == len(values):
            return self.category(name) if len(spellings) > 1 else None
        if (truth := truth_values(values)) is not None:
            return Column(name, "boolean", spread(truth, positions))

        counts = np.bincount(positions + 1, minlength=len(values) + 1)[1:] * is_filled(values)
        sample = slice(None, None, 1 + len(values) // _SAMPLE)

        def most(fitting: Array) -> bool:
            return bool(counts[sample][fitting].sum() >= _MOSTLY * counts[sample].sum())

        if most(look_like_moments(values[sample])):
            return self._dates(name, values, positions)
        is_code = names.ends_in(name, names.CODE) or matches(values, r"^0\d+$").any()
        if not is_code and most(numerals_in(values[sample]).readable):
            return self._numbers(name, values, positions)
        filled = len(cells) - cells.null_count
        if len(spellings) >= (max(3, 0.9 * filled) if filled < 200 else 0.5 * filled):
            return Column(name, "text", positions)
        return self.category(name)

    def _plain_numbers(self, name: str, cells: pa.ChunkedArray) -> Array | None:
        """The quick way, where nothing suggests a decimal comma or a code such as 007."""
        values = self._parsed.pop(name) if name in self._parsed else plain_floats(cells)
        first = pc.unique(cells[:_SAMPLE])
        if values is None or matches(first, r"^0\d+$").any():
            return None
        may_be_grouped = matches(first, r"^[-+]?[1-9]\d{0,2}(\.\d{3})?$|^0$")[is_filled(first)]
        if (may_be_grouped.all() and self._may_group_by_points) or self._options.decimal == ",":
            return None
        return values

    @cached_property
    def _may_group_by_points(self) -> bool:
        return self._sheet.separator == ";" or self._shared_mark == ","

    @cached_property
    def _shared_mark(self) -> str | None:
        """The decimal mark of the columns that show theirs, if they agree."""
        shown = set()
        for cells in list(self._sheet.columns.values())[:100]:
            if cells.type == pa.string():
                numerals = numerals_in(pc.unique(cells[:_SAMPLE]).drop_null())
                if len(numerals.digits) and numerals.readable.mean() >= _MOSTLY:
                    shown |= {mark for mark in ".," if numerals.only_fit(mark)}
        return shown.pop() if len(shown) == 1 else None

    def _numbers(self, name: str, cells: pa.Array, positions: Array) -> Column:
        numerals = numerals_in(cells)
        units = set(pc.unique(numerals.units).drop_null().to_pylist()) - {""}
        if len(units) > 1:
            raise self._sheet.error(
                f"it mixes the units {listed(sorted(units))}; convert them to one, or leave the "
                "column out with --exclude",
                name,
            )
        values = numerals.values(self._decimal_mark(name, numerals))
        self._check_all_read(name, cells, positions, values, "a number")
        return Column(name, "number", spread(values, positions))

    def _decimal_mark(self, name: str, numerals: Numerals) -> str:
        if self._options.decimal:
            return self._options.decimal
        if numerals.only_fit(".") or numerals.only_fit(","):
            return max(".,", key=numerals.only_fit)
        likelier = likelier_mark(numerals, self._sheet.separator)
        if likelier is None:
            return "."
        mark = self._shared_mark or likelier
        example = numerals.digits[matches(numerals.digits, "[.,]").argmax()].as_py()
        value = numerals_in(pa.array([example])).values(mark)[0]
        self._audit.inferred.append(f"in {name}, {example} is {value:g} (--decimal overrides)")
        return mark

    def _dates(self, name: str, cells: pa.Array, positions: Array) -> Column:
        moments = moments_in(cells)
        readings = moments.readings()
        order = self._options.date_order
        if order is None or not moments.dates:
            unread = {order: np.isnan(values).sum() for order, values in readings.items()}
            fitting = [order for order in readings if unread[order] == min(unread.values())]
            order = self._one_order(name, fitting, readings, moments.dates)
        self._check_all_read(name, cells, positions, readings[order], "a date")
        return Column(
            name, "date" if moments.dates else "clock", spread(readings[order], positions)
        )

    def _one_order(
        self, name: str, orders: list[str], readings: dict[str, Array], dates: list[str]
    ) -> str:
        if len(orders) > 1 and not re.match(r"\d\d-\d\d-\d\d$", dates[0]):
            orders = [order for order in orders if order != "ymd"]
        first = readings[orders[0]]
        if all(np.array_equal(readings[order], first, equal_nan=True) for order in orders):
            return orders[0]
        if "dmy" in orders and "." in dates[0]:  # nobody puts the month first with points
            return "dmy"
        raise self._sheet.error(
            f"dates such as {quoted(dates[-1])} could be "
            f"{' or '.join(_ORDER_NAMES[order] for order in orders)}; say which with "
            f"--date-order {' or '.join(orders)}",
            name,
        )

    def _check_all_read(
        self, name: str, cells: pa.Array, positions: Array, values: Array, what: str
    ) -> None:
        unread = np.append(np.isnan(values) & is_filled(cells), False)[positions]
        if unread.any():
            raise self.misfit(name, unread.argmax(), f"{what} like the rest of the column")

    def misfit(self, name: str, row: int | np.integer, expected: str) -> InvalidDataError:
        return self._sheet.error(
            f"{quoted(self._sheet.columns[name][row].as_py())} is not {expected}; correct it, or "
            "leave the column out with --exclude",
            name,
            row,
        )
