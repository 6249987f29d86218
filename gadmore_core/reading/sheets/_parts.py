"""Several files as one table.

Each part is read as a file of its own, so that it may have its own format, title and footer. The
columns are typed only once they are joined, so `007` in one part and `12` in another are both text.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from data_contracts.errors import InvalidDataError, blaming
from data_contracts.locations import parts_among
from data_contracts.threads import in_threads
from data_contracts.wording import counted, listed
from gadmore_core.reading.sheets._layout import EmptyTableError, SheetRequest
from gadmore_core.reading.sheets._mixed_types import in_one_type
from gadmore_core.reading.sheets._part_columns import (
    add_partitions,
    matched_columns,
    share_header,
    with_doubtful_headers,
)
from gadmore_core.reading.sheets._sheet import Sheet
from gadmore_core.reading.sheets._streams import check_size_so_far


def read_parts(
    name: str,
    files: Sequence[str],
    request: SheetRequest,
    read: Callable[[str, SheetRequest], Sheet],
) -> Sheet:
    """Join the parts among `files`, which are names within the folder or archive `name`."""
    names = parts_among(files)
    if not names:
        others = f", only {listed(files)}" if files else ""
        raise InvalidDataError(f"no file of a table is there{others}")
    request = replace(request, dialects={})
    sheets = _read_each(names, lambda part: read(part, request))
    if not sheets:
        raise EmptyTableError("every part is empty")
    for part in with_doubtful_headers(sheets):
        sheets[part] = read(part, replace(request, no_header=True))
    num_empty = len(names) - sum(map(bool, sheets.values()))
    notes = [f"{counted(num_empty, 'part')} without rows"] if num_empty else []
    # Hidden files are on every disk, and nobody expects them to be read.
    passed_over = {PurePosixPath(file).name for file in set(files) - set(names)}
    if visible := sorted(file for file in passed_over if not file.startswith(".")):
        notes.append(f"{listed(visible, 5)}: no part of the table")
    return joined_parts(name, sheets, notes)


def joined_parts(name: str, sheets: dict[str, Sheet], notes: Sequence[str] = ()) -> Sheet:
    """One table of these parts, by their names. This uses them up."""
    share_header(sheets)
    add_partitions(sheets)
    columns = matched_columns(sheets)
    return _joined(name, sheets, columns, list(notes))


def _read_each(names: Sequence[str], read: Callable[[str], Sheet]) -> dict[str, Sheet]:
    """By name, the parts that have at least a header."""
    size = np.zeros(2, dtype=int)

    def read_one(name: str) -> Sheet | None:
        try:
            sheet = read(name)
        except EmptyTableError:
            return None
        size[:] += (len(sheet), sum(cells.nbytes for cells in sheet.columns.values()))
        check_size_so_far(*size)
        return sheet if sheet.columns else None

    first = read_one(names[0])
    found = [first, *in_threads(read_one, names[1:], int(size[0]) * len(names))]
    return {name: sheet for name, sheet in zip(names, found, strict=True) if sheet is not None}


def _lacking(columns: dict[str, dict[str, str]], sheets: dict[str, Sheet]) -> dict[str, list[str]]:
    """By column, the parts with rows that could have named it and do not."""
    named = [
        part for part, one in sheets.items() if len(one) and one.has_header and not one.is_sparse
    ]
    lacking = {name: [part for part in named if part not in columns[name]] for name in columns}
    for part, sheet in sheets.items():
        for name, inner_parts in sheet.lacking.items():
            lacking.setdefault(name, []).extend(f"{part}/{inner}" for inner in inner_parts)
    return {name: parts for name, parts in lacking.items() if parts}


def _joined(
    name: str, sheets: dict[str, Sheet], columns: dict[str, dict[str, str]], notes: list[str]
) -> Sheet:
    joined = {}
    for column, holders in columns.items():
        pieces = [
            sheet.columns.pop(holders[part])
            if part in holders
            else pa.chunked_array([pa.nulls(len(sheet))])
            for part, sheet in sheets.items()
        ]
        with blaming(f"column {column}", "one column"):
            joined[column] = in_one_type(pieces)
    each = list(sheets.values())
    return Sheet(
        name,
        joined,
        np.concatenate([sheet.row_numbers for sheet in each]),
        has_header=each[0].has_header,
        separator=next((sheet.separator for sheet in each if sheet.separator), None),
        is_two_sided=any(sheet.is_two_sided for sheet in each),
        is_sparse=all(sheet.is_sparse for sheet in each),
        lines_above=sum(sheet.lines_above for sheet in each),
        left_out=sum((sheet.left_out for sheet in each), Counter()),
        parts=_part_of_each_row(sheets),
        lacking=_lacking(columns, sheets),
        notes=notes + [note for sheet in each for note in sheet.notes],
    )


def _part_of_each_row(sheets: dict[str, Sheet]) -> pa.DictionaryArray:
    """A part that is an archive may have parts of its own."""
    names: list[str] = []
    positions = []
    for part, sheet in sheets.items():
        if sheet.parts is None:
            positions.append(np.full(len(sheet), len(names), dtype=np.int32))
            names.append(part)
        else:
            positions.append(sheet.parts.indices.to_numpy() + len(names))
            names += [f"{part}/{inner}" for inner in sheet.parts.dictionary.to_pylist()]
    return pa.DictionaryArray.from_arrays(np.concatenate(positions), names)
