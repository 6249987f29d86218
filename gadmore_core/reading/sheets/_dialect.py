"""How a text table is written, judged from its first lines: the separator, width and header."""

import csv
import re
from collections import Counter
from typing import NamedTuple, Self

from data_contracts.errors import InvalidDataError
from data_contracts.limits import MAX_COLUMNS, check_limit
from data_contracts.wording import counted, quoted
from gadmore_core.reading.sheets._layout import (
    EmptyTableError,
    Layout,
    Row,
    SheetRequest,
    count_known,
    find_layout,
    is_comment,
)
from gadmore_core.reading.sheets._quotes import joined_rows

ANY_SPACE = "any run of spaces and tabs"
NETWORKX_ATTRIBUTES = r"[{},]|'[^']*':"  # as in: 1 2 {'weight': 3}

_SEPARATORS = "\t;|,"  # the first wins a tie: semicolons often go with decimal commas
_RULE = re.compile(r"[-=+|,; \t]*---[-=+|,; \t]*\s*")  # as a database's client draws


class Dialect(NamedTuple):
    separator: str
    width: int
    layout: Layout
    lines_above: int  # the first row of data; more than the rows above it, if the header wraps
    examples: list[Row]  # some rows of data


class RaggedRowError(InvalidDataError):
    """A row has too few or too many cells."""

    has_quote = False

    @classmethod
    def of(cls, row: int, line: str, found: int, expected: int) -> Self:
        is_short = found < expected
        cause = "is the file cut short?" if is_short else "is a separator in a cell not quoted?"
        error = cls(
            f"row {row} has {counted(found, 'cell')}, but the table has {expected} columns: "
            f"{quoted(line.strip())}; {cause}"
        )
        error.has_quote = '"' in line
        return error


def dialect_of(lines: list[str], request: SheetRequest) -> Dialect:
    """Work out how a table is written from its first `lines`."""
    lines, heights = joined_rows(lines)
    data = [i for i, line in enumerate(lines) if line.strip() and not _is_note(line)]
    if not data:
        raise EmptyTableError("it is empty" + ", apart from comments" * any(map(str.strip, lines)))
    separator = _separator_of([lines[index] for index in data], request.min_columns)
    rows = [_split(line, separator) for line in lines]
    data = [index for index in data if any(rows[index])] or data
    wide = [index for index in data if len(rows[index]) > 1]
    measured = wide if separator != "," or len(wide) > len(data) / 3 else data
    widths = Counter(len(rows[index]) for index in measured or data)
    width = max(widths, key=lambda cells: (widths[cells], cells))
    check_limit(width, MAX_COLUMNS, "columns")

    first = data[0]
    all_quoted = len(rows[first]) == width - 1 and lines[first].count('"') == 2 * (width - 1)
    if all_quoted and len(data) > 1 and lines[data[1]].startswith('"'):
        rows[first] = ["", *rows[first]]  # R leaves its row names without a heading
    shown = [
        []
        if (_is_note(line) and (index < first or len(row) != width or _RULE.fullmatch(line)))
        # A title in a list without separators has as many cells as words.
        or (separator == ANY_SPACE and len(row) != width)
        else row
        for index, (line, row) in enumerate(zip(lines, rows, strict=True))
    ]
    layout = find_layout(shown, request, usually_named=separator != ANY_SPACE)
    if layout.names is None and first > 0 and not request.no_header:
        layout = layout._replace(names=_names_in_comments(lines[:first], separator, width, request))
    if any(map(_RULE.fullmatch, lines[layout.first_data_row :][:1])):
        layout = layout._replace(first_data_row=layout.first_data_row + 1)
    if layout.names is not None:
        named = len(layout.names)
        for index in data:
            misfits = any(rows[index][named:]) or any(layout.names[width:])
            if misfits and index >= layout.first_data_row and heights[index] == 1:
                raise RaggedRowError.of(index + 1, lines[index], len(rows[index]), named)
    below = [rows[index] for index in data if index >= layout.first_data_row]
    examples = [row for row in below if len(row) == width]
    return Dialect(separator, width, layout, sum(heights[: layout.first_data_row]), examples)


def _names_in_comments(
    comments: list[str], separator: str, width: int, request: SheetRequest
) -> Row | None:
    """The last comment may name the columns. Zeek and web servers write `#fields` before them."""
    for comment in comments:
        if found := re.match(r"(?i)#fields:?\s", comment):
            names = _split(comment[found.end() :], separator)
            return names if len(names) == width else None
    names = _split(comments[-1].lstrip("#%/ "), separator)
    return names if len(names) == width and count_known(names, request) else None


def has_attributes(line: str) -> bool:
    """Whether `line` ends in a dictionary, as NetworkX writes the lines of an edge list."""
    return re.search(r" \{('.*)?\}\s*$", line) is not None


def _is_note(line: str) -> bool:
    return is_comment(line) or line.startswith("sep=") or _RULE.fullmatch(line) is not None


def _split(line: str, separator: str) -> Row:
    if separator == ANY_SPACE:
        return (re.sub(NETWORKX_ATTRIBUTES, " ", line) if has_attributes(line) else line).split()
    if '"' not in line and separator != " " and line.strip():
        return [cell.strip() for cell in line.split(separator)]
    # Line by line, so that a stray quote in a title cannot swallow the table.
    cells = next(csv.reader([line.rstrip("\n")], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _usual_width(lines: list[str], separator: str) -> tuple[int, int]:
    """The commonest number of cells, later lines winning a tie, and how many lines have it."""
    widths = Counter(len(_split(line, separator)) for line in reversed(lines))
    return widths.most_common(1)[0]


def _separator_of(lines: list[str], min_columns: int) -> str:
    if all(map(has_attributes, lines)) and not set(_SEPARATORS) & set(lines[0].partition("{")[0]):
        return ANY_SPACE
    agreeing = {}
    for separator in _SEPARATORS:
        holding = [line for line in lines if separator in line]
        width, count = _usual_width(holding, separator) if holding else (0, 0)
        agreeing[separator] = count if width > 1 else 0
    best = max(agreeing, key=agreeing.__getitem__)
    width, count = _usual_width(lines, ANY_SPACE)
    is_aligned = width > 1 and count == len(lines)
    is_quoted = any('" ' in line or ' "' in line for line in lines)  # and so may hold spaces
    if best == "\t" and is_aligned and agreeing[best] < count and not is_quoted:
        return ANY_SPACE  # tabs and spaces mixed
    if agreeing[best] > (0 if min_columns > 1 and not is_aligned else len(lines) / 3):
        return best
    if is_quoted:
        return " "
    return ANY_SPACE if is_aligned or min_columns > 1 else ","
