"""A table whose cells are still text, or whatever type their file gave them."""

import threading
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.limits import MAX_COLUMNS, check_limit
from data_contracts.threads import in_threads
from data_contracts.wording import listed
from gadmore_core.reading.names import key_of

_PADDING = " \t\r\n\x00\xa0\ufeff"
_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view())
# Two threads inside `catch_warnings` at once would leave the process ignoring every warning.
_WARNING_FILTERS = threading.Lock()

EMPTY, COMMENTS = "empty", "with comments"  # why such rows were left out


@dataclass
class Sheet:
    name: str  # for messages
    columns: dict[str, pa.ChunkedArray]  # text is trimmed, and an empty cell is null
    row_numbers: Array  # as the user's editor shows them
    has_header: bool = True
    separator: str | None = None
    is_two_sided: bool = False  # the file itself says that sources and targets are different things
    lines_above: int = 0  # titles and the like, above the header
    left_out: Counter[str] = field(default_factory=Counter)  # rows, by why they are gone
    is_sparse: bool = False  # a row names only the cells that it has, as in JSON
    parts: pa.DictionaryArray | None = None  # each row's file, if the table is made of several
    lacking: dict[str, list[str]] = field(default_factory=dict)  # by column, the parts without it
    notes: list[str] = field(default_factory=list)  # for the audit, about the parts

    def __post_init__(self) -> None:
        self.size_in_file = (len(self) + self.left_out.total(), len(self.columns))
        self.header = list(self.columns)  # before any column is removed

    @classmethod
    def of(
        cls, name: str, names: Sequence[str], cells: Iterable[Any], row_numbers: Array, **rest: Any
    ) -> "Sheet":
        check_limit(len(names), MAX_COLUMNS, "columns")
        columns: dict[str, pa.ChunkedArray] = {}
        tidy = in_threads(cleaned, cells, len(row_numbers))
        for column_name, column in zip(_distinct(names), tidy, strict=True):
            columns |= _flattened(column_name, column)
        return cls(name, columns, row_numbers, **rest)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def title(self) -> str:
        """Its name without folders, which a report that is passed on should not reveal."""
        return PurePath(self.name).name or self.name

    def drop(self, rows: Array, why: str) -> None:
        """Remove the rows that are true in `rows`, and count them. `why` follows the count."""
        if rows.any():
            mask = pa.array(~rows)
            self.columns = {name: cells.filter(mask) for name, cells in self.columns.items()}
            self.row_numbers = self.row_numbers[~rows]
            self.parts = None if self.parts is None else self.parts.filter(mask)
            self.left_out[why] += int(rows.sum())

    def rename(self, names: dict[str, str]) -> None:
        """Give each column of a sheet without a header its name in `names`."""
        self.columns = {names[name]: cells for name, cells in self.columns.items()}
        self.header = [names.get(name, name) for name in self.header]
        self.has_header = True

    def spread_vectors(self) -> None:
        """A column of equally long vectors, such as embeddings, becomes a column for each entry.

        This waits for the whole table, since the lists in one part may be equally long by chance.
        """
        before, self.columns = self.columns, {}
        for name, cells in before.items():
            self.columns |= _spread(name, cells)
        num_rows, width = self.size_in_file
        self.size_in_file = (num_rows, width + len(self.columns) - len(before))

    def find(self, wanted: str) -> str | None:
        if wanted in self.columns:
            return wanted
        return next((name for name in self.columns if key_of(name) == key_of(str(wanted))), None)

    def require(self, wanted: str) -> str:
        name = self.find(wanted)
        if name is None:
            raise self.error(f"there is no column {wanted!r}; it has {listed(self.columns, 40)}")
        return name

    def require_in_every_part(self, names: Iterable[str]) -> None:
        """Refuse the table if a part lacks one of these columns."""
        for name in filter(self.lacking.__contains__, names):
            parts = listed(self.lacking[name], 3)
            raise self.error(f"it is missing from {parts}; add it, or leave those parts out", name)

    def place_of(self, row: Any) -> str:
        """Where the user finds this row, as in `row 3` or `row 3 of march.csv`."""
        part = "" if self.parts is None else f" of {self.parts[int(row)].as_py()}"
        return f"row {self.row_numbers[row]}{part}"

    def error(self, problem: str, column: str | None = None, row: Any = None) -> InvalidDataError:
        place = [self.name]
        place += [] if column is None else [f"column {column}"]
        place += [] if row is None else [self.place_of(row)]
        return InvalidDataError(f"{', '.join(place)}: {problem}")


def sheet_of_frame(frame: pd.DataFrame, name: str) -> Sheet:
    """An index that is more than row numbers counts as a column."""
    named = [level is not None and level not in frame.columns for level in frame.index.names]
    unnamed_ids = frame.index.names == [None] and not frame.index.equals(pd.RangeIndex(len(frame)))
    has_header = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    if all(named) or unnamed_ids:
        frame = frame.reset_index(allow_duplicates=True)
    cells = (_arrow_column(column) for _, column in frame.items())
    names = [str(column) for column in frame.columns]
    sheet = Sheet.of(name, names, cells, np.arange(len(frame)), has_header=has_header)
    sheet.spread_vectors()
    return sheet


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Whole numbers are spelled without a fraction or an exponent, whatever their type."""
    if pa.types.is_floating(cells.type) and pc.all(pc.equal(pc.floor(cells), cells)).as_py():
        cells = cells.cast(pa.int64()) if pc.max(pc.abs(cells)).as_py() < 2**53 else cells
    return cells.cast(pa.string())


def _arrow_column(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    try:
        with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
            return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):  # cells of several types
        return pa.array(column.map(str).where(column.notna()), pa.string(), from_pandas=True)


def cleaned(column: Any) -> pa.ChunkedArray:
    """The cells in a plain type, with text trimmed and every empty cell null."""
    cells = column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
    if pa.types.is_dictionary(cells.type):
        # Arrow cannot pick from the string views that Polars keeps its categories in.
        kind = pa.string() if cells.type.value_type == pa.string_view() else cells.type.value_type
        decoded = [chunk.dictionary.cast(kind).take(chunk.indices) for chunk in cells.chunks]
        cells = pa.chunked_array(decoded, kind)
    if isinstance(cells.type, pa.BaseExtensionType):  # periods, intervals and UUIDs
        values = cells.to_pandas()
        values = (
            values.dt.start_time
            if isinstance(values.dtype, pd.PeriodDtype)
            else values.map(str, "ignore")
        )
        return cleaned(pa.array(values, from_pandas=True))
    if cells.type in _BYTES or pa.types.is_fixed_size_binary(cells.type):
        return cleaned(_spelled_bytes(cells))
    if pa.types.is_floating(cells.type):
        cells = cells.cast(pa.float32()) if cells.type == pa.float16() else cells
        empty = pc.is_nan(cells)
    elif cells.type in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        cells = cells.cast(pa.string())
        if all(map(_is_tidy, cells.chunks)):
            return cells
        cells = pc.utf8_trim(cells, _PADDING)
        empty = pc.equal(pc.binary_length(cells), 0)
    else:
        return cells
    return pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells


def _spelled_bytes(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Some writers of Parquet store text as bytes. Other bytes, such as hashes, become hex."""
    with suppress(pa.ArrowInvalid):
        text = cells.cast(pa.string())
        if not pc.any(pc.match_substring_regex(text, r"[\x00-\x08\x0e-\x1f]")).as_py():
            return text
    spellings = (
        [None if cell is None else cell.hex() for cell in chunk.to_pylist()]
        for chunk in cells.chunks
    )
    return pa.chunked_array(spellings, pa.string())


def _is_tidy(cells: pa.Array) -> bool:
    """Whether each has some visible ASCII and nothing else. Signed, all other bytes are lower."""
    _, offsets, data = cells.buffers()
    if len(cells) == 0 or data is None:
        return False
    starts = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    text = np.frombuffer(data, np.int8)[starts[0] : starts[-1]]
    return bool((starts[1:] > starts[:-1]).all() and text.min() > ord(" "))


def _flattened(name: str, cells: pa.ChunkedArray) -> dict[str, pa.ChunkedArray]:
    """A column of records becomes a column for each field, as `sender` gives `sender.id`."""
    if pa.types.is_struct(cells.type):
        fields = zip(cells.type.names, map(cleaned, cells.flatten()), strict=True)
        return {
            inner_name: inner
            for field_name, values in fields
            for inner_name, inner in _flattened(f"{name}.{field_name}", values).items()
        }
    return {name: cells}


def _spread(name: str, cells: pa.ChunkedArray) -> dict[str, pa.ChunkedArray]:
    if hasattr(cells.type, "value_field"):
        shortest, longest = pc.min_max(pc.list_value_length(cells)).as_py().values()
        if shortest and shortest == longest <= MAX_COLUMNS:
            return {f"{name}[{i}]": cleaned(pc.list_element(cells, i)) for i in range(longest)}
    return {name: cells}


def _distinct(names: Sequence[str]) -> list[str]:
    """A repeated name gets a number, and so does a missing one, as in pandas."""
    seen: Counter[str] = Counter()
    distinct = []
    for position, given in enumerate(names):
        name = base = " ".join(given.strip(_PADDING).split()) or f"Unnamed: {position}"
        while seen[name]:
            name = f"{base}.{seen[base]}"
            seen[base] += bool(seen[name])
        seen[name] += 1
        distinct.append(name)
    return distinct
