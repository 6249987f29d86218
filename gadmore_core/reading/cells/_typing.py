"""The type of each column, decided from all of its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.read_options import ReadOptions
from data_contracts.records import Column
from data_contracts.threads import in_threads
from data_contracts.wording import counted, listed, quoted
from gadmore_core.reading import names
from gadmore_core.reading.cells._categories import are_too_varied, category_column, truth_values
from gadmore_core.reading.cells._date_columns import dates_of_text, without_impossible_dates
from gadmore_core.reading.cells._dates import iso_dates, look_like_moments, typed_dates
from gadmore_core.reading.cells._numbers import Numerals, likelier_mark, numerals_in
from gadmore_core.reading.cells._placeholder_dates import (
    ZERO_DATE,
    dates_of_numbers,
    without_placeholder_dates,
)
from gadmore_core.reading.cells._text import (
    distinct,
    floats,
    is_filled,
    matches,
    plain_floats,
    spread,
    without_placeholders,
)
from gadmore_core.reading.cells._zones import IN_UTC
from gadmore_core.reading.sheets import Sheet, as_text

_SAMPLE = 2000
_COLUMNS_AT_ONCE = 8
# With this share of numbers or dates, a column's other cells are mistakes and not categories.
_MOSTLY = 0.8
_DURATION = r"^(\d+ days?,? )?\d+:\d\d:\d\d(\.\d+)?$"
_SIDES = ({"c", "d"}, {"s", "h"}, {"cr", "dr"}, {"cr"}, {"dr"})  # as in 12.50 CR
_CURRENCY = re.compile(r"[A-Z]{3,5}|[A-Z]{0,2}[^\w%]|zł|Ft|Kč|kr\.?|lei")
_COMPACT_CLOCK = r"^([01]\d|2[0-3])([0-5]\d)([0-5]\d)$"


class CellReader:
    """Types the columns of one sheet, which share their decimal mark."""

    def __init__(self, sheet: Sheet, options: ReadOptions, audit: Audit) -> None:
        self.sheet, self.options, self.audit = sheet, options, audit
        self._parsed: dict[str, Array | None] = {}
        # Columns leave the sheet as they are typed, but later ones need their decimal marks.
        texts = (
            cells for cells in islice(sheet.columns.values(), 100) if cells.type == pa.string()
        )
        self._samples = [pc.unique(cells[:_SAMPLE]).drop_null() for cells in texts]
        self._categories: dict[str, Column] = {}
        # For an amount with cells such as "5 EUR" or "5 CR": what they said beside the number.
        self.units: dict[str, Column] = {}

    def reading_ahead(self, in_order: Sequence[str]) -> Iterator[str]:
        """The same names. Before a few are given out, their plain numbers are parsed together."""
        for start in range(0, len(in_order), _COLUMNS_AT_ONCE):
            some = in_order[start : start + _COLUMNS_AT_ONCE]
            parsed = in_threads(plain_floats, map(self.sheet.columns.get, some), len(self.sheet))
            self._parsed = dict(zip(some, parsed, strict=True))
            yield from some

    def column(self, name: str, *, as_date: bool = False) -> Column | None:
        """None if it holds nothing usable. `as_date` lets plain numbers be dates."""
        column = self._typed(name, self.sheet.columns[name])
        if column is None or np.isnan(column.values).all():
            return None
        if column.kind == "number":
            column = self._finite(column)
            if as_date or names.ends_in(name, names.DATE):
                column = _as_dates(column)
        if column.kind == "date" and not self.options.exact_dates:
            column, missing = without_placeholder_dates(column)
            if len(missing):
                example = np.datetime64(int(missing.max()), "s").astype("datetime64[D]")
                self.audit.ignored.append(
                    f"in {self.title(name)}, {counted(len(missing), 'date')} such as {example}, "
                    "read as empty (--exact-dates overrides)"
                )
        return None if np.isnan(column.values).all() else column

    def title(self, name: str) -> str:
        """What to call a column in a sentence: `column 3` if the table has no header."""
        return name if self.sheet.has_header or not name.isdigit() else f"column {name}"

    def _finite(self, column: Column) -> Column:
        """A rate is infinite where it divides by zero, but an infinite amount is a mistake."""
        infinite, name = np.isinf(column.values), column.name
        if not infinite.any():
            return column
        if names.mentions(name, {*names.SURELY_MONEY, "debit", "credit"}):
            problem = "an infinite value; leave the cell empty instead"
            raise self.sheet.error(problem, name, infinite.argmax())
        cells = counted(infinite.sum(), "infinite cell")
        self.audit.ignored.append(f"in {self.title(name)}, {cells}, read as empty")
        return replace(column, values=np.where(infinite, np.nan, column.values))

    def category(self, name: str) -> Column:
        """The column's cells as categories, whatever they look like."""
        known = self._categories.get(name)
        return known or self._category(name, *distinct(as_text(self.sheet.columns[name])))

    def _category(self, name: str, spellings: pa.Array, positions: Array) -> Column:
        if name in self._categories:
            return self._categories[name]
        column = self._categories[name] = category_column(name, spellings, positions)
        if len(column.levels) < len(spellings) <= _SAMPLE:
            variants = sorted(set(spellings.to_pylist()) - set(column.levels))
            self.audit.merged.append(f"in {name}, the spellings {listed(map(quoted, variants), 3)}")
        return column

    def _typed(self, name: str, cells: pa.ChunkedArray) -> Column | None:
        kind = cells.type
        if pa.types.is_boolean(kind):
            return Column(name, "boolean", floats(cells))
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            return typed_dates(name, cells)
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
        if names.ends_in(name, {"time"}):  # Mainframes write 00:33:11 as 003311.
            first = cells[:_SAMPLE].drop_null()
            if matches(first, _COMPACT_CLOCK).all() and matches(first, "^0").any():
                cells = pc.replace_substring_regex(cells, _COMPACT_CLOCK, r"\1:\2:\3")
                self._parsed.pop(name, None)
        if (plain := self._plain_numbers(name, cells)) is not None:
            return Column(name, "number", plain)
        if (dates := iso_dates(name, cells)) is not None:
            return dates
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

        if names.mentions(name, names.DURATION) and most(matches(values[sample], _DURATION)):
            spans = pd.to_timedelta(values.to_pandas().str.replace(",", ""), errors="coerce")
            seconds = spans.dt.total_seconds().to_numpy()
            self._check_all_read(name, values, positions, seconds, "a duration")
            return Column(name, "number", spread(seconds, positions))
        are_moments = look_like_moments(values[sample])
        if are_moments.any() and most(are_moments | matches(values[sample], ZERO_DATE)):
            dates = dates_of_text(self.sheet, name, values, self.options.date_order, self.audit)
            if not self.options.exact_dates:
                values = without_impossible_dates(
                    self.title(name), values, dates, counts, self.audit
                )
            self._check_all_read(name, values, positions, dates.values, "a date")
            return replace(dates, values=spread(dates.values, positions))
        is_code = names.ends_in(name, names.CODE) or matches(values, r"^0\d+$").any()
        may_be_numbers = (
            not is_code and matches(values[sample], r"[0-9\x{ff10}-\x{ff19}∞]|(?i:inf)").any()
        )
        if may_be_numbers and most(numerals_in(values[sample]).readable):
            return self._numbers(name, values, positions)
        if are_too_varied(len(spellings), len(cells) - cells.null_count):
            return Column(name, "text", positions)
        return self._category(name, spellings, positions)

    def _plain_numbers(self, name: str, cells: pa.ChunkedArray) -> Array | None:
        """The quick way, where nothing suggests a decimal comma or a code such as 007."""
        values = self._parsed.pop(name) if name in self._parsed else plain_floats(cells)
        first = pc.unique(cells[:_SAMPLE])
        if values is None or matches(first, r"^0\d+$").any():
            return None
        may_be_grouped = matches(first, r"^[-+]?[1-9]\d{0,2}(\.\d{3})?$|^0$")[is_filled(first)]
        if (may_be_grouped.all() and self._may_group_by_points) or self.options.decimal == ",":
            return None
        return values

    @cached_property
    def _may_group_by_points(self) -> bool:
        return self.sheet.separator == ";" or self._shared_mark == ","

    @cached_property
    def _shared_mark(self) -> str | None:
        """The decimal mark of the columns that show theirs, if they agree."""
        shown = set()
        for cells in self._samples:
            if matches(cells, r"\d[.,]").any():
                numerals = numerals_in(cells)
                if numerals.readable.mean() >= _MOSTLY:
                    shown |= {mark for mark in ".," if numerals.only_fit(mark)}
        return shown.pop() if len(shown) == 1 else None

    def _numbers(self, name: str, cells: pa.Array, positions: Array) -> Column:
        numerals = numerals_in(cells)
        units = set(pc.unique(numerals.units).drop_null().to_pylist()) - {""}
        are_sides = {unit.lower().rstrip(".") for unit in units} in _SIDES
        is_money = names.mentions(name, {*names.MONEY, *names.BESIDE_THE_AMOUNT, "debit", "credit"})
        if is_money and (are_sides or (len(units) > 1 and all(map(_CURRENCY.fullmatch, units)))):
            per_cell = numerals.units.take(pa.array(positions, mask=positions < 0))
            per_cell = pa.chunked_array([pc.if_else(pc.equal(per_cell, ""), None, per_cell)])
            title = f"{name}'s {'direction' if are_sides else 'currency'}"
            self.units[name] = category_column(title, *distinct(per_cell))
        elif len(units) > 1:
            raise self.sheet.error(
                f"it mixes the units {listed(sorted(units))}; convert them to one, or leave the "
                "column out with --exclude",
                name,
            )
        values = numerals.values(self._decimal_mark(name, numerals))
        self._check_all_read(name, cells, positions, values, "a number")
        return Column(name, "number", spread(values, positions))

    def _decimal_mark(self, name: str, numerals: Numerals) -> str:
        if self.options.decimal:
            return self.options.decimal
        if numerals.only_fit(".") or numerals.only_fit(","):
            return max(".,", key=numerals.only_fit)
        likelier = likelier_mark(numerals, self.sheet.separator)
        if likelier is None:
            return "."
        mark = self._shared_mark or likelier
        example = numerals.digits[matches(numerals.digits, "[.,]").argmax()].as_py()
        value = numerals_in(pa.array([example])).values(mark)[0]
        self.audit.inferred.append(f"in {name}, {example} is {value:g} (--decimal overrides)")
        return mark

    def _check_all_read(
        self, name: str, cells: pa.Array, positions: Array, values: Array, what: str
    ) -> None:
        unread = np.append(np.isnan(values) & is_filled(cells), False)[positions]
        if unread.any():
            raise self.misfit(name, unread.argmax(), f"{what} like the rest of the column")

    def misfit(self, name: str, row: int | np.integer, expected: str) -> InvalidDataError:
        return self.sheet.error(
            f"{quoted(self.sheet.columns[name][row].as_py())} is not {expected}; correct it, or "
            "leave the column out with --exclude",
            name,
            row,
        )


def _as_dates(numbers: Column) -> Column:
    """The same column, unless its numbers are Unix times, spreadsheet days or like 20240131."""
    seconds = dates_of_numbers(numbers.values)
    if seconds is None:
        return numbers
    latest = np.nanargmax(seconds)
    is_unix = any(numbers.values[latest] / 1000**power == seconds[latest] for power in range(4))
    return replace(numbers, kind="date", values=seconds, zones=IN_UTC if is_unix else ())
