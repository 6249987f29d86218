"""Where a table starts among the titles, notes and comments at the top of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow.compute as pc

from data_contracts.errors import InvalidDataError
from gadmore_core.reading.names import is_known, key_of
from gadmore_core.reading.sheets._sheet import EMPTY, Sheet

Row: TypeAlias = Sequence[str]

SAMPLE_ROWS = 200
_MAX_PREAMBLE = 30
VALUE = re.compile(r"[-+(]?[$€£]?\.?\d[\d\s.,:/TZeE+-]*\)?")  # a number or a date


@dataclass(frozen=True, kw_only=True)
class SheetRequest:
    """What the caller knows about the table that it wants."""

    min_columns: int = 1
    named_columns: tuple[str, ...] = ()  # the user spoke of these, so they mark the header
    no_header: bool = False
    sheet: str | None = None
    encoding: str = "utf-8"
    table: str | None = None  # in a database; in an archive, a member's name or a pattern
    query: str | None = None
    # How the parts of one table are written, by their header line. It saves judging each anew.
    dialects: dict[str, Any] | None = None


class EmptyTableError(InvalidDataError):
    """A file has not even a header. Among parts, that is no mistake."""


class Layout(NamedTuple):
    """The header, if there is one, and the row at which the data starts."""

    names: Row | None
    first_data_row: int
    notes_above: int


def is_comment(text: str) -> bool:
    return text.lstrip().startswith(("#", "%", "//", "```"))


def find_layout(rows: Sequence[Row], request: SheetRequest, usually_named: bool) -> Layout:
    """`rows` are the first ones, trimmed. A comment is given as an empty row."""
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        raise EmptyTableError("it is empty")
    # Titles and rows of group names leave most columns empty.
    full = [index for index, count in enumerate(filled) if 2 * count > max(filled)]
    header = None if request.no_header else _header_among(rows, full, request, usually_named)
    if header is None:
        start = next(index for index, count in enumerate(filled) if count >= min(2, max(filled)))
        return Layout(None, start, sum(map(bool, filled[:start])))
    return Layout(rows[header], header + 1, sum(map(bool, filled[:header])))


def finished(sheet: Sheet, layout: Layout) -> Sheet:
    """The sheet without its empty rows, nameless empty columns and repeats of the header."""
    empty = [name for name, cells in sheet.columns.items() if cells.null_count == len(cells)]
    for name in empty:
        if name.startswith("Unnamed: ") or (layout.names is None and len(sheet)):
            del sheet.columns[name]
    if all(cells.null_count for cells in sheet.columns.values()):
        used = np.zeros(len(sheet), dtype=bool)
        for cells in sheet.columns.values():
            used |= cells.is_valid().to_numpy()
        sheet.drop(~used, EMPTY)
    sheet.lines_above = layout.notes_above
    if layout.names is not None:
        repeats = np.ones(len(sheet), dtype=bool)
        for name in [name for name in layout.names if name in sheet.columns][:3]:
            if repeats.any():
                repeats &= pc.equal(sheet.columns[name], name).fill_null(False).to_numpy()
        if repeats.any() and not repeats.all() and not VALUE.fullmatch(layout.names[-1]):
            sheet.drop(repeats, "repeating the header")
    return sheet


def column_names(layout: Layout, width: int) -> list[str]:
    """Without a header, columns go by their numbers, from 1."""
    if layout.names is None:
        return [str(number + 1) for number in range(width)]
    return [*layout.names, *[""] * width][:width]


def count_known(row: Row, request: SheetRequest) -> int:
    """How many cells of `row` are familiar column names. A header has many."""
    named = {key_of(name) for name in request.named_columns if not name.isdigit()}
    return sum(is_known(cell) or key_of(cell) in named for cell in row[:50] if len(cell) > 1)


def _header_among(
    rows: Sequence[Row], full: list[int], request: SheetRequest, usually_named: bool
) -> int | None:
    first, *rest = full
    known = count_known(rows[first], request)
    # Details of the export, such as "Account, 123", can be as wide as a narrow table.
    for index in rest[:_MAX_PREAMBLE]:
        is_set_apart = not any(rows[index - 1]) or any(map(VALUE.fullmatch, rows[first]))
        found = count_known(rows[index], request)
        is_words = not any(map(VALUE.fullmatch, rows[index]))
        if is_words and found > known and (is_set_apart or (found >= 2 and not known)):
            below = [rows[later] for later in full if later > index]
            if not _reappears(rows[index], below):
                return index
    return (
        first
        if _is_header(
            rows[first], [rows[i] for i in rest], known, usually_named, request.min_columns > 1
        )
        else None
    )


def _is_header(row: Row, below: list[Row], known: int, usually_named: bool, is_edges: bool) -> bool:
    if len(row) > 2 and not VALUE.fullmatch(row[0]) and _counts_from_zero(row[1:]):
        return not row[0] or bool(known) or len(row) > 3  # as pandas writes a matrix and its index
    if _counts_from_zero(row):
        # Without the index. In an edge list, though, 0 1 and 0 1 2 are likelier to be an edge.
        whole = all(cell.isdigit() for other in below for cell in other[:2])
        is_dated = any(re.search(r"\d[-/:]\d", cell) for other in below[:1] for cell in other)
        is_numbered = all(other[0] == "1" for other in below[:1])  # by a first column of ids
        return not whole or is_dated or (len(row) > 3 if is_edges else not is_numbered)
    numbered = re.fullmatch(r"(\D{2,})1 \1[2]", " ".join(row[:2]))
    if numbered and is_known(numbered[1]) and not _reappears(row[:2], below):
        return True
    differs, agrees = False, False
    for position, cell in enumerate(row[:200]):
        cells = [other[position] for other in below if position < len(other) and other[position]]
        if cell and cells:
            if all(map(VALUE.fullmatch, cells[-20:])):
                agrees |= bool(VALUE.fullmatch(cell))
                differs |= not VALUE.fullmatch(cell)
            elif all(re.search(r"\d", other) for other in cells[-20:]):
                agrees |= re.sub(r"\d+", "", cell) == re.sub(r"\d+", "", cells[-1])
                differs |= not re.search(r"\d", cell)
            elif all("@" in other for other in cells[-20:]):
                agrees |= "@" in cell
                differs |= "@" not in cell
    if differs or agrees:
        return differs
    if any(map(VALUE.fullmatch, row)) or _reappears(row, below):
        return False
    return bool(known) or usually_named


def _counts_from_zero(row: Row) -> bool:
    return list(row) == list(map(str, range(len(row))))


def _reappears(row: Row, below: list[Row]) -> bool:
    """Whether its cells recur as cells do, leaving aside whole repeats of a header."""
    cells = set(filter(None, row))
    return any(cells.intersection(other) for other in below if list(other) != list(row))
