"""Cells that span lines, and stray quotes that only seem to start such a cell.

In a valid CSV file, a quoted cell may hold line breaks. But many programs write a memo such as
`"Big deal` as it is, and a parser then takes every row up to the next quote for part of that memo.
The two are told apart by what follows the quote: more text, or another row of the table.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.errors import InvalidDataError
from gadmore_core.reading.sheets._layout import SAMPLE_ROWS, VALUE, Row

_QUOTED_TEXT = r'"(?:[^"]|"")*+'
_QUOTED_CELL = re.compile(rf'(?<![^\n\t;|,]){_QUOTED_TEXT}(?:"(?![^\n\t;|,])|(?P<open>\Z))')
_INNER_BREAK = "\r"  # lines that Python has read never hold one


def joined_rows(lines: Sequence[str]) -> tuple[list[str], list[int]]:
    """The first rows of a file with each on one line, and how many lines each had."""
    text = "".join(lines)

    def on_one_line(cell: re.Match[str]) -> str:
        is_cut_off = len(lines) == SAMPLE_ROWS and 2 * cell.start() > len(text)
        is_cell = cell["open"] is None or is_cut_off
        return cell[0].replace("\n", _INNER_BREAK) if is_cell else cell[0]

    rows = re.findall(r"[^\n]+\n?|\n", _QUOTED_CELL.sub(on_one_line, text))
    heights = [1 + row.count(_INNER_BREAK) for row in rows]
    return [row.replace(_INNER_BREAK, " ") for row in rows], heights


def may_hide_rows(table: pa.Table, separator: str) -> bool:
    """Whether a cell spans lines and has a whole row's separators, or might run to the end."""
    for cells in table.columns:
        if any(map(_has_control_bytes, cells.chunks)):
            spanning = cells.filter(pc.match_substring_regex(cells, r"[\r\n]"))
            most = pc.max(pc.count_substring(spanning, separator)).as_py() or 0
            if most >= table.num_columns - 1 or cells[-1].as_py().endswith(("\n", "\r")):
                return True
    return False


def _has_control_bytes(cells: pa.Array) -> bool:
    return bool(np.frombuffer(cells.buffers()[2] or b"", np.uint8).min(initial=255) <= ord("\r"))


def with_stray_quotes_escaped(
    lines: Iterable[str], separator: str, examples: Sequence[Row], first_row: int
) -> Iterator[str]:
    """The same lines, with each stray quote made part of its cell's text.

    `examples` are rows of the table, and `first_row` is the number of the first line's row.
    """
    mark = re.escape(separator)
    whole_cell = rf'(?:{_QUOTED_TEXT}"|(?!"))[^{mark}]*+{mark}'
    ends_in_a_cell = re.compile(rf"((?:{whole_cell})*+)({_QUOTED_TEXT})\Z")
    patterns = [_pattern_of(cells) for cells in zip(*examples, strict=True)]

    def is_row(line: str) -> bool:
        cells = next(csv.reader([line.rstrip("\n")], delimiter=separator))
        return len(cells) == len(patterns) and all(
            not cell or pattern.fullmatch(cell)
            for cell, pattern in zip(cells, patterns, strict=True)
        )

    def escaped(line: str) -> str:
        while '"' in line and (found := ends_in_a_cell.match(line)):
            cell, mark, rest = found[2].rstrip("\n").partition(separator)
            doubled = cell.replace('"', '""')
            line = f'{found[1]}"{doubled}"{mark}{rest}\n'
        return line

    lines, ahead = tee(lines)
    filled_ahead = filter(str.strip, ahead)
    next(filled_ahead, None)
    row, in_a_cell = first_row - 1, False
    for line in lines:
        following = next(filled_ahead, None) if line.strip() else None
        row += not in_a_cell
        if '"' in line and in_a_cell:
            in_a_cell = ends_in_a_cell.match(f'"{line}') is not None
        elif '"' in line and ends_in_a_cell.match(line):
            goes_on = is_row(escaped(following)) if following else line.endswith("\n")
            in_a_cell = not (goes_on and is_row(escaped(line)))
            line = line if in_a_cell else escaped(line)
        yield line
    if in_a_cell:
        raise unclosed_quote(row)


def _pattern_of(cells: Sequence[str]) -> re.Pattern[str]:
    """What all of a column's cells have in common, as far as that tells a row from a sentence."""
    for pattern in (re.compile(rf"\s*(?:{VALUE.pattern})\s*"), re.compile(r"\s*\S*\d\S*\s*")):
        if any(cells) and all(map(pattern.fullmatch, filter(None, cells))):
            return pattern
    return re.compile(r"\S.*")


def unclosed_quote(row: int) -> InvalidDataError:
    return InvalidDataError(
        f"row {row} opens a quote that it does not close; is the file cut short?"
    )
