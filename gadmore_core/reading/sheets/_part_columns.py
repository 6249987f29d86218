"""Which column of one part is which column of another, and whether they are one table at all."""

from collections import Counter
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from data_contracts.errors import InvalidDataError
from data_contracts.locations import partitions_of
from data_contracts.wording import counted, listed
from gadmore_core.reading import names
from gadmore_core.reading.sheets._layout import VALUE
from gadmore_core.reading.sheets._sheet import Sheet

_OTHER_TABLES = names.vocabulary("node nodes label labels feature features")
_CHOOSE = "name one table, or choose its parts with a pattern in quotes, as in 'exports/2025-*.csv'"


def with_doubtful_headers(sheets: dict[str, Sheet]) -> list[str]:
    """The parts whose header is likely a row: it has a number or a date, and no other part has it.

    One odd cell, such as a word among numbers, makes a first row look like a header.
    """
    headers = {part: frozenset(sheet.header) for part, sheet in sheets.items() if sheet.has_header}
    counts = Counter(headers.values())
    return [
        part
        for part, header in headers.items()
        if len(sheets) > 1 and counts[header] == 1 and any(map(VALUE.fullmatch, header))
    ]


def share_header(sheets: dict[str, Sheet]) -> None:
    """Name the columns of the parts without a header, as after `split`, like those of the first."""
    bare = [part for part, sheet in sheets.items() if not sheet.has_header]
    headed = next((part for part, sheet in sheets.items() if sheet.has_header), None)
    first = next(iter(sheets))
    for part in bare:
        sheet, width = sheets[part], len(sheets[first].header)
        if headed and _took_header_for_row(sheet, sheets[headed]):
            continue
        if headed and not sheets[first].has_header:
            raise InvalidDataError(
                f"{headed} seems to have a header, and {first} has none; give --no-header if no "
                "part has one"
            )
        # Without names, only these two signs tell another table from a further part.
        if len(sheet.header) != width:
            found = counted(len(sheet.header), "column")
            raise InvalidDataError(f"{part} has {found}, and {first} has {width}; {_CHOOSE}")
        if _table_named_in(part) != _table_named_in(first):
            raise InvalidDataError(f"{part} and {first} seem to be different tables; {_CHOOSE}")
        if headed:
            sheet.rename(dict(zip(sheet.header, sheets[first].header, strict=True)))


def add_partitions(sheets: dict[str, Sheet]) -> None:
    """Give each part the columns that its folders stand for, unless it has them itself."""
    for part, sheet in sheets.items():
        for name, value in partitions_of(part).items():
            if sheet.find(name) is None:
                cells = pa.repeat(pa.scalar(value, pa.string()), len(sheet))
                sheet.columns[name] = pa.chunked_array([cells])


def matched_columns(sheets: dict[str, Sheet]) -> dict[str, dict[str, str]]:
    """For each column of the whole table, its name in each part that has it.

    A part may add columns or lack some, as exports do over the months. One that does both has
    renamed a column or is another table, unless its rows only name the cells that they have.
    """
    titles: dict[str, str] = {}
    holders: dict[str, dict[str, str]] = {}
    first = next(iter(sheets))
    for part, sheet in sheets.items():
        own = _by_key(sheet)
        lacked = [titles[key] for key in titles if key not in own]
        added = [own[key] for key in own if key not in titles]
        are_mostly_shared = 2 * (len(own) - len(added)) > max(2, min(len(own), len(titles)))
        may_do_both = sheet.is_sparse or not sheet.has_header
        are_alike = are_mostly_shared and (may_do_both or not (lacked and added))
        if titles and (lacked or added) and not are_alike:
            raise InvalidDataError(
                f"{part} has the columns {listed(own.values())}, and {first} has "
                f"{listed(sheets[first].columns)}; name them alike if these are parts of one "
                f"table, or else {_CHOOSE}"
            )
        for key, name in own.items():
            holders.setdefault(titles.setdefault(key, name), {})[part] = name
    return holders


def _by_key(sheet: Sheet) -> dict[str, str]:
    """Letter case and separators play no part, unless they alone tell two columns apart."""
    keys = [names.key_of(name) for name in sheet.columns]
    counts = Counter(keys)
    pairs = zip(keys, sheet.columns, strict=True)
    return {key if key and counts[key] == 1 else f"={name}": name for key, name in pairs}


def _took_header_for_row(sheet: Sheet, headed: Sheet) -> bool:
    """A few rows may be too few to tell a header by. If so, the first row becomes it after all."""
    if len(sheet) == 0:
        return False
    row = {name: str(cells[0].as_py()) for name, cells in sheet.columns.items()}
    if sorted(map(names.key_of, row.values())) != sorted(map(names.key_of, headed.columns)):
        return False
    sheet.rename(row)
    sheet.drop(np.arange(len(sheet)) == 0, "repeating the header")
    return True


def _table_named_in(part: str) -> frozenset[str]:
    return _OTHER_TABLES.intersection(names.words_in(PurePosixPath(part).name))
